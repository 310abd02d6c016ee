package dev.tutti.runtime.status;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Searches the JVM's virtual threads, which only a thread dump lists. */
final class VirtualThreads {
    private static final Set<String> SCHEDULER_THREADS = Set.of("VirtualThread-unblocker", "MasterPoller");

    /** The first line of a thread in the dump. The JDK's own socket pollers are left out. */
    private static final Pattern THREAD = Pattern.compile("#(\\d+) \"(?!SubPoller-\\d+\" virtual )");

    private VirtualThreads() {}

    /** Returns whether a platform thread does nothing but run or wake virtual threads. */
    static boolean isScheduler(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        return SCHEDULER_THREADS.contains(thread.getName())
                || (group != null && group.getName().equals("CarrierThreads"));
    }

    /** Returns whether the JVM certainly has no thread but these. */
    static boolean noneBesides(Set<Long> known) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()
                || "false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"))) {
            return false;
        }
        try {
            Path folder = Files.createTempDirectory("threads");
            Path dump = folder.resolve("dump").toAbsolutePath();
            try {
                return dumpHasOnly(known, dump);
            } finally {
                Files.deleteIfExists(dump);
                Files.delete(folder);
            }
        } catch (IOException | UncheckedIOException _) {
            return false;
        }
    }

    private static boolean dumpHasOnly(Set<Long> known, Path dump) throws IOException {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        try (Stream<String> lines = Files.lines(dump)) {
            Set<Long> listed = lines.map(THREAD::matcher)
                    .filter(Matcher::lookingAt)
                    .map(line -> Long.valueOf(line.group(1)))
                    .collect(Collectors.toSet());
            // A dump that lacks this very thread has a format that is not understood.
            return listed.contains(Thread.currentThread().threadId()) && known.containsAll(listed);
        }
    }
}
