package dev.tutti.tools.bench;

import com.sun.management.ThreadMXBean;
import dev.tutti.Communicator;
import dev.tutti.Op;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Measures the tail, the first calls and the allocation, for {@code --details}. Each figure is the worst rank's. */
record DetailedTimings(Communicator world, Workload workload, Stopwatch stopwatch) {
    static final List<String> COLUMNS = List.of("p99_microseconds", "first_1000_ms", "allocated_bytes");

    private static final int FIRST_CALLS = 1000;
    private static final int BATCHES = 101;
    private static final int FEWEST_SAMPLES = 100;
    private static final int MOST_SAMPLES = 100_000;

    double firstCallsMillis() {
        world.barrier();
        return stopwatch.allreduce((double) workload.time(FIRST_CALLS), Op.MAX) / 1e6;
    }

    /** Returns about as many calls as fit in a time, the same number on every rank. */
    int callsIn(Duration time, double nanosPerCall) {
        long calls = (long) ((double) time.toNanos() / stopwatch.allreduce(nanosPerCall, Op.MAX));
        return Math.clamp(calls, FEWEST_SAMPLES, MOST_SAMPLES);
    }

    double tailMicros(int calls) {
        long[] nanos = new long[calls];
        world.barrier();
        for (int i = 0; i < calls; i++) {
            nanos[i] = workload.timeOne();
        }
        Arrays.sort(nanos);
        return stopwatch.allreduce((double) nanos[Math.ceilDiv(calls * 99, 100) - 1], Op.MAX) / 1000;
    }

    /** Returns the median of some batches, which leaves out the rare wait that is long enough to sleep. */
    double allocatedBytes(int calls) {
        double[] batches = new double[BATCHES];
        Arrays.setAll(batches, _ -> allocatedInBatch(Math.ceilDiv(calls, BATCHES)));
        Arrays.sort(batches);
        return batches[BATCHES / 2];
    }

    /** The calls are back to back, so that no barrier's allocation counts as theirs. */
    private double allocatedInBatch(int calls) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < calls; i++) {
            workload.call();
        }
        return stopwatch.allreduce((double) (threads.getCurrentThreadAllocatedBytes() - before), Op.MAX) / calls;
    }
}
