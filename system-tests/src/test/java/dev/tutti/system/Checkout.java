package dev.tutti.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** The checkout under test, and what its build has made. */
public final class Checkout {
    /** Maven runs a module's tests in that module's folder. */
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    public static final Path ARCHIVE = ROOT.resolve("launcher/target/tutti.tar.gz");

    private static final Path SCRATCH = ROOT.resolve("system-tests/target/scratch");

    private Checkout() {}

    /** Returns the top folder of the distribution archive, which is unpacked once, at a path with a space. */
    public static Path distribution() {
        return shared(
                "tutti home", folder -> Command.of("tar", "-xzf", ARCHIVE, "-C", folder, "--strip-components", "1"));
    }

    /** Returns the distribution's start-up cache, which halves the cost of a launch. */
    public static Path startupCache() {
        Path tutti = distribution().resolve("bin/tutti");
        return shared("cache", folder -> Command.of(tutti, "cache").env("TUTTI_CACHE", folder));
    }

    /** Returns a folder that a command fills once for each archive, whichever of the tests' JVMs asks first. */
    private static synchronized Path shared(String name, Function<Path, Command> filler) {
        assertThat(ARCHIVE).as("the archive, which ./build verify makes").exists();
        Path folder = SCRATCH.resolve(name + " " + ARCHIVE.toFile().lastModified());
        Path filled = Path.of(folder + ".filled");
        try {
            Files.createDirectories(folder);
            try (FileChannel lock = FileChannel.open(Path.of(folder + ".lock"), CREATE, WRITE);
                    FileLock _ = lock.lock()) {
                if (!Files.exists(filled)) {
                    filler.apply(folder).run().succeeded();
                    Files.createFile(filled);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folder;
    }

    /** Returns a new folder that the next clean build removes. */
    public static Path scratch(String prefix) {
        try {
            return Files.createTempDirectory(Files.createDirectories(SCRATCH), prefix);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
