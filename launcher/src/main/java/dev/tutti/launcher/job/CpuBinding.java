package dev.tutti.launcher.job;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.launcher.Libc;
import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each rank of a host its own share of the processors that the launcher may use.
 *
 * <p>A process inherits the affinity of the thread that starts it, so a rank is bound before it touches any memory, and
 * its compiler and collector threads stay within its share, where they cannot stall another rank.
 */
public final class CpuBinding {
    private static final String VARIABLE = "TUTTI_BIND_TO";

    /** Room for Linux's largest configuration, 8,192 processors. */
    private static final int MASK_WORDS = 128;

    /** The choices of {@code --bind-to}. */
    public enum To {
        CORE,
        NONE;

        /** Returns a plan's environment with this choice in it, which is how it reaches every host. */
        public Map<String, String> addTo(Map<String, String> environment) {
            Map<String, String> all = new HashMap<>(environment);
            all.put(VARIABLE, name());
            return all;
        }
    }

    private final int ranks;
    private List<Integer> processors = List.of();
    private int started;

    CpuBinding(int ranks) {
        this.ranks = ranks;
    }

    /** Starts the next rank. With more ranks than processors, neighbours share one. */
    Process start(ProcessBuilder builder) throws IOException {
        if (!To.CORE.name().equals(builder.environment().get(VARIABLE))) {
            return builder.start();
        } else if (!System.getProperty("os.name").equals("Linux")) {
            throw new UsageException("--bind-to core needs Linux. Give --bind-to none.");
        }
        BitSet allowed = affinity("sched_getaffinity", new BitSet());
        if (processors.isEmpty()) {
            processors = byCore(allowed);
        }
        int place = started++ % ranks;
        int from = place * processors.size() / ranks;
        int to = Math.max(from + 1, (place + 1) * processors.size() / ranks);
        BitSet share = new BitSet();
        processors.subList(from, to).forEach(share::set);
        RankEnvironment.addBinding(allowed, share, builder.environment());
        affinity("sched_setaffinity", share);
        try {
            return builder.start();
        } finally {
            affinity("sched_setaffinity", allowed);
        }
    }

    /** Sorts processors so that the hardware threads of one core, which Linux numbers far apart, are neighbours. */
    private static List<Integer> byCore(BitSet allowed) throws IOException {
        record Processor(int number, int socket, int core) {}
        List<Processor> found = new ArrayList<>();
        for (int number : allowed.stream().toArray()) {
            found.add(new Processor(number, topology(number, "physical_package_id"), topology(number, "core_id")));
        }
        found.sort(Comparator.comparingInt(Processor::socket).thenComparingInt(Processor::core));
        return found.stream().map(Processor::number).toList();
    }

    /** Returns a processor's socket or core; or 0, as some containers hide the topology. */
    private static int topology(int processor, String name) throws IOException {
        Path file = Path.of("/sys/devices/system/cpu/cpu" + processor + "/topology/" + name);
        return Files.exists(file) ? Integer.parseInt(Files.readString(file).strip()) : 0;
    }

    /** Calls {@code sched_getaffinity} or {@code sched_setaffinity} for this thread, and returns the resulting mask. */
    private static BitSet affinity(String function, BitSet processors) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocateFrom(JAVA_LONG, Arrays.copyOf(processors.toLongArray(), MASK_WORDS));
            int status = (int) Libc.function(function, FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS))
                    .invokeExact(0, mask.byteSize(), mask);
            if (status == 0) {
                return BitSet.valueOf(mask.toArray(JAVA_LONG));
            }
        } catch (Throwable e) {
            throw new IOException("cannot call " + function + ". Give --bind-to none.", e);
        }
        throw new IOException("the kernel refused " + function + ". Give --bind-to none.");
    }
}
