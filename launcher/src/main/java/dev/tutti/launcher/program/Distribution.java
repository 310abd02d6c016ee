package dev.tutti.launcher.program;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The jars of the unpacked archive: the library in {@code lib}, and the launcher's own in {@code lib/launcher}. */
public final class Distribution {
    private static final String LOGGING_BINDING = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

    /** Something from each library on a rank's class path. */
    private static final List<String> LANDMARKS = List.of(
            "dev/tutti/Tutti.class",
            "dev/tutti/mca/Mca.class",
            "org/slf4j/Logger.class",
            "simplelogger.properties",
            "com/typesafe/config/Config.class",
            "org/pf4j/Plugin.class",
            "com/github/zafarkhaja/semver/Version.class",
            "org/jspecify/annotations/Nullable.class");

    private Distribution() {}

    /** Returns what programs compile against. */
    public static ClassPath library() {
        return ClassPath.jarsIn(jarOf(Distribution.class).resolveSibling("..").normalize());
    }

    /** Returns the jar that holds the programs of {@code bench} and {@code tune}. */
    public static ClassPath tools() {
        return jarsOf("tools");
    }

    /** Returns the jars in a folder of {@code lib}. */
    static ClassPath jarsOf(String folder) {
        return ClassPath.jarsIn(
                jarOf(Distribution.class).resolveSibling("../" + folder).normalize());
    }

    /**
     * Returns a rank's class path. Tutti comes first, as the start-up cache requires, unless the program has its own
     * version of something in it, which must win.
     */
    public static ClassPath forRanks(ClassPath program) {
        ClassPath ours = library().then(ClassPath.of(jarOf(Distribution.class)));
        if (program.contains(LOGGING_BINDING)) {
            return program.then(ours);
        }
        ours = ours.then(ClassPath.of(jarOf(LoggerFactory.getILoggerFactory().getClass())));
        return LANDMARKS.stream().anyMatch(program::contains) ? program.then(ours) : ours.then(program);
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
