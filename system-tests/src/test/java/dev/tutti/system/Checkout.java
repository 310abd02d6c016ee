package dev.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout under test, and what its build has made. */
public final class Checkout {
    /** Maven runs a module's tests in that module's folder. */
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    public static final Path ARCHIVE = ROOT.resolve("launcher/target/tutti.tar.gz");

    private static Path distribution;

    private Checkout() {}

    /** Returns the top folder of the distribution archive, which is unpacked once, at a path with a space. */
    public static synchronized Path distribution() {
        if (distribution == null) {
            assertThat(ARCHIVE).as("the archive, which ./build verify makes").exists();
            Path folder = scratch("tutti home");
            Command.of("tar", "-xzf", ARCHIVE, "-C", folder, "--strip-components", "1")
                    .run()
                    .succeeded();
            distribution = folder;
        }
        return distribution;
    }

    /** Returns a new folder that the next clean build removes. */
    public static Path scratch(String prefix) {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(ROOT.resolve("system-tests/target/scratch")), prefix);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
