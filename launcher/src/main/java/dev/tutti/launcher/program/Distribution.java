package dev.tutti.launcher.program;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The jars of the unpacked archive: the library in {@code lib}, and the launcher's own in {@code lib/launcher}. */
public final class Distribution {
    private static final String LOGGING_BINDING = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

    /** One resource from each library of {@link #cached}. A program that has one brings its own version. */
    private static final List<String> MARKER_RESOURCES = List.of(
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
     * version of something in it, which must win. Jackson comes last in any case: the cache holds none of it, and many
     * programs have their own.
     */
    public static ClassPath forRanks(ClassPath program) {
        ClassPath both;
        if (program.contains(LOGGING_BINDING)) {
            both = program.then(withoutLogging());
        } else if (MARKER_RESOURCES.stream().anyMatch(program::contains)) {
            both = program.then(cached());
        } else {
            both = cached().then(program);
        }
        return both.then(library().filter(Distribution::isJackson));
    }

    /** Returns the jars that a rank's class path must start with for the start-up cache to fit. */
    public static ClassPath cached() {
        return withoutLogging()
                .then(ClassPath.of(jarOf(LoggerFactory.getILoggerFactory().getClass())));
    }

    private static ClassPath withoutLogging() {
        return library().filter(jar -> !isJackson(jar)).then(ClassPath.of(jarOf(Distribution.class)));
    }

    private static boolean isJackson(Path jar) {
        return jar.toFile().getName().startsWith("jackson-");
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
