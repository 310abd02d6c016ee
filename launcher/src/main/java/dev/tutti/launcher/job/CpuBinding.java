package dev.tutti.launcher.job;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.launcher.Libc;
import dev.tutti.launcher.placement.CpuList;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Starts a rank on the processors that its placement has given it.
 *
 * <p>A process inherits the affinity of the thread that starts it, so a rank is bound before it touches any memory, and
 * its compiler and collector threads stay within them, where they cannot stall another rank.
 */
public final class CpuBinding {
    private static final String VARIABLE = "TUTTI_PROCESSORS";

    /** Room for Linux's largest configuration, 8,192 processors. */
    private static final int MASK_WORDS = 128;

    private CpuBinding() {}

    /**
     * Returns a rank's variables with its binding among them, which is how that reaches another host.
     *
     * @param processors a {@link CpuList}, or nothing for a rank that may move
     */
    public static Map<String, String> addTo(Map<String, String> variables, String processors) {
        if (processors.isEmpty()) {
            return variables;
        }
        Map<String, String> all = new HashMap<>(variables);
        all.put(VARIABLE, processors);
        return all;
    }

    /** Returns how many processors a rank with these variables is bound to, or 0. */
    static int processors(Map<String, String> variables) {
        String list = variables.get(VARIABLE);
        return list == null ? 0 : CpuList.parse(list).cardinality();
    }

    static Process start(ProcessBuilder builder) throws IOException {
        String list = builder.environment().remove(VARIABLE);
        if (list == null) {
            return builder.start();
        }
        BitSet allowed = affinity("sched_getaffinity", new BitSet());
        BitSet share = CpuList.parse(list);
        RankEnvironment.addBinding(allowed, share, builder.environment());
        affinity("sched_setaffinity", share);
        try {
            return builder.start();
        } finally {
            affinity("sched_setaffinity", allowed);
        }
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
