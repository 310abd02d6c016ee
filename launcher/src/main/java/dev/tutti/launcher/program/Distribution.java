package dev.tutti.launcher.program;

import java.net.URISyntaxException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** The jars of the unpacked archive: the library in {@code lib}, and the launcher's own in {@code lib/launcher}. */
public final class Distribution {
    private static final String LOGGING_BINDING = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

    private Distribution() {}

    /** Returns what programs compile against. */
    public static ClassPath library() {
        return ClassPath.jarsIn(jarOf(Distribution.class).resolveSibling("..").normalize());
    }

    /** Returns the jars in a folder of {@code lib}. */
    static ClassPath jarsOf(String folder) {
        return ClassPath.jarsIn(
                jarOf(Distribution.class).resolveSibling("../" + folder).normalize());
    }

    /** Returns a rank's class path. The program comes first, so that its versions of libraries win. */
    public static ClassPath forRanks(ClassPath program) {
        ClassPath all = program.then(library()).then(ClassPath.of(jarOf(Distribution.class)));
        return program.contains(LOGGING_BINDING)
                ? all
                : all.then(ClassPath.of(jarOf(LoggerFactory.getILoggerFactory().getClass())));
    }

    /** Returns the script that started the launcher. */
    public static Path command() {
        return jarOf(Distribution.class).resolveSibling("../../bin/tutti").normalize();
    }

    private static Path jarOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
