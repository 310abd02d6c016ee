package dev.tutti.system.embedding;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Counts what this JVM holds after a full collection.
 *
 * @param nativeKib direct buffers and arenas; the JVM needs {@code -XX:NativeMemoryTracking=summary}
 */
record Census(
        long threads, long descriptors, long mappings, long loaders, long objects, long heapBytes, long nativeKib) {
    private static final String OBJECTS = "Total +(\\d+)";

    static Census take() throws IOException, JMException, InterruptedException {
        // Before any collection, which would hide what only a cleaner closes.
        long threads = Thread.getAllStackTraces().size();
        long descriptors = openFiles();
        long mappings = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/dev/shm/"))
                .count();
        String heap = settledHeap();
        return new Census(
                threads,
                descriptors,
                mappings,
                heap.contains(".IsolatedClassLoader") ? number(heap, "(\\d+) +\\d+ +\\S+\\.IsolatedClassLoader") : 0,
                number(heap, OBJECTS),
                number(heap, "Total +\\d+ +(\\d+)"),
                otherKib(diagnose("vmNativeMemory")));
    }

    /** Returns the growth since an earlier census, as properties. */
    String since(Census before) {
        return "threads=%d%ndescriptors=%d%nmappings=%d%nloaders=%d%nobjects=%d%nheapBytes=%d%nnativeKib=%d"
                .formatted(
                        threads - before.threads,
                        descriptors - before.descriptors,
                        mappings - before.mappings,
                        loaders - before.loaders,
                        objects - before.objects,
                        heapBytes - before.heapBytes,
                        nativeKib - before.nativeKib);
    }

    /** The JVM lets go of an ended thread, and runs cleaners, a little later. What has leaked is in every count. */
    private static String settledHeap() throws JMException, InterruptedException {
        String least = diagnose("gcClassHistogram");
        for (int again = 0; again < 6; again++) {
            Thread.sleep(100);
            String next = diagnose("gcClassHistogram");
            least = number(next, OBJECTS) < number(least, OBJECTS) ? next : least;
        }
        return least;
    }

    /** The JVM's own threads open the cgroup's files now and then. */
    private static long openFiles() throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return open.map(Census::target)
                    .filter(target -> !target.matches("|/sys/.*|/proc/.*"))
                    .count();
        }
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static long otherKib(String summary) {
        number(summary, "Total: reserved=(\\d+)KB");
        return summary.contains(" Other (") ? number(summary, "Other \\(reserved=(\\d+)KB") : 0;
    }

    private static String diagnose(String command) throws JMException {
        return (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        command,
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
    }

    private static long number(String text, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.find()) {
            throw new IllegalStateException("No " + pattern + " in " + text);
        }
        return Long.parseLong(matcher.group(1));
    }
}
