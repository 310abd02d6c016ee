package dev.tutti.launcher.cache;

import com.sun.management.OperatingSystemMXBean;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The JVM's ahead-of-time caches of the launcher's and the ranks' classes. They never hold a user's class.
 *
 * <p>The JVM would silently run a cache's old classes after a jar has changed, so {@code bin/tutti} names the folder by
 * a checksum of the JDK, the jars and its own flags. A file appears there by an atomic move, and is never changed.
 */
public record StartupCache(Path folder) {
    /** The system property in which {@code bin/tutti} names the folder. */
    public static final String PROPERTY = "dev.tutti.cache";

    /** A JVM with other options may refuse the cache, and then starts more slowly than with none. */
    private static final String HARMLESS_OPTION = "-D(?!java\\.system\\.|jdk\\.module\\.).*|-Xss.*|-[ed]a(:.*)?"
            + "|-Xm[sx]([12]?\\d[gG]|\\d{1,4}[mM])|-XX:\\+Use(Serial|Parallel|G1)GC";

    /** The cache is made for compressed pointers, which end just below 32 GiB. */
    private static final long LARGEST_HEAP = 30L << 30;

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofHours(1);

    /** Returns this installation's, unless {@code bin/tutti} has turned caching off. */
    public static Optional<StartupCache> current() {
        String folder = System.getProperty(PROPERTY, "");
        return folder.isEmpty()
                ? Optional.empty()
                : Optional.of(new StartupCache(Path.of(folder).toAbsolutePath().normalize()));
    }

    /** Returns the options with which a rank uses the cache: none, if there is none that fits it. */
    public static List<String> rankOptions(List<String> jvmOptions, double percentForHeap, ClassPath classPath) {
        return current()
                .filter(cache -> Files.isReadable(cache.ranks())
                        && classPath.toString().startsWith(Distribution.cached().toString())
                        && jvmOptions.stream().allMatch(option -> option.matches(HARMLESS_OPTION))
                        && (double) memory() * percentForHeap / 100 < LARGEST_HEAP)
                .map(cache -> List.of(
                        "-XX:AOTCache=" + cache.ranks(),
                        "-Xlog:aot=off,cds=off",
                        "-XX:+UnlockDiagnosticVMOptions",
                        // Optimising the way of a call takes a core for as long as it saves in some 200,000 calls.
                        // This factor times the JVM's threshold of 200 is when it starts.
                        "-XX:Tier2ProfileDelayFactor=1000"))
                .orElse(List.of());
    }

    /** Starts {@code tutti cache} at the lowest priority and leaves it running, unless that was tried lately. */
    public void makeInBackground() {
        if (isComplete()) {
            return;
        }
        try {
            if (claimAttempt()) {
                new ProcessBuilder("nice", "-n", "19", Distribution.command().toString(), "cache")
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.DISCARD)
                        .start();
            }
        } catch (IOException _) {
            // Jobs run as well without it, and "tutti cache" names the cause.
        }
    }

    public boolean isComplete() {
        return Files.exists(launcher()) && Files.exists(sourceLauncher()) && Files.exists(ranks());
    }

    public Path launcher() {
        return folder.resolve("launcher.aot");
    }

    /** Has the compiler's classes too. A JVM loads all of a cache as it starts, so only source files get this one. */
    public Path sourceLauncher() {
        return folder.resolve("source-launcher.aot");
    }

    public Path ranks() {
        return folder.resolve("ranks.aot");
    }

    /** Returns the folder's neighbours that are caches too: those of other versions, JDKs and installations. */
    public List<Path> others() throws IOException {
        try (Stream<Path> all = Files.list(folder.resolve("..").normalize())) {
            return all.filter(other ->
                            String.valueOf(other.getFileName()).matches("startup-\\d+") && !other.equals(folder))
                    .toList();
        }
    }

    /** Returns true for one launcher an hour: the one that creates that hour's file. */
    private boolean claimAttempt() throws IOException {
        long period = System.currentTimeMillis() / BETWEEN_ATTEMPTS.toMillis();
        return Files.createDirectories(folder)
                .resolve("attempt-" + period)
                .toFile()
                .createNewFile();
    }

    private static long memory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }
}
