package dev.tutti.tools.bench;

import com.sun.management.OperatingSystemMXBean;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Times a workload by the method of the OSU micro-benchmarks: each call is timed alone, between barriers, and the result
 * is the mean over calls and ranks. {@code benchmarks/bench.c} does the same for native MPI: change both together.
 */
final class Stopwatch {
    /** About how long to keep warming up while the JIT compiler is busy, in 10 to 40 rounds. */
    private static final long JIT_WAIT_MILLIS = 4_000;

    /** The JIT counts as finished when it takes at most the time divided by this. */
    private static final int IDLE_JIT_DIVISOR = 50;

    /** Linux counts a process's time in ticks of this length. */
    private static final double TICK_MILLIS = 10;

    /** Batches of calls grow until one takes this part of the whole time. */
    private static final int BATCHES = 16;

    private final Communicator world;
    private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();

    Stopwatch(Communicator world) {
        this.world = world;
    }

    void warmUp(Workload workload, Duration time) {
        int rounds = Math.clamp(JIT_WAIT_MILLIS / Math.max(1, time.toMillis()), 10, 40);
        for (int round = 0; round < rounds; round++) {
            double before = compilerMillis();
            double othersBefore = otherThreadsMillis();
            ownNanos(workload, time);
            // The compiler's own figure leaves out a method that it has not finished.
            double busy = Math.max(compilerMillis() - before, otherThreadsMillis() - othersBefore - 2 * TICK_MILLIS);
            if (allreduce(busy, Op.MAX) * IDLE_JIT_DIVISOR <= (double) time.toMillis()) {
                return;
            }
        }
    }

    /** Returns the nanoseconds of one call. */
    double measure(Workload workload, Duration time) {
        double nanos = ownNanos(workload, time);
        return workload.operation().isPairwise() ? nanos : allreduce(nanos, Op.SUM) / world.size();
    }

    double allreduce(double value, Op op) {
        double[] result = {0};
        world.allreduce(Data.of(new double[] {value}), Data.of(result), op);
        return result[0];
    }

    /** Ranks agree on the clock only between batches, so that they all make the same number of calls. */
    private double ownNanos(Workload workload, Duration time) {
        double limit = (double) time.toNanos();
        long start = System.nanoTime();
        long calls = 0;
        long batch = 1;
        double nanos = 0;
        double elapsed = 0;
        do {
            world.barrier();
            nanos += (double) workload.time(batch);
            calls += batch;
            double previous = elapsed;
            elapsed = allreduce((double) (System.nanoTime() - start), Op.MAX);
            if ((elapsed - previous) * BATCHES < limit) {
                batch *= 2;
            }
        } while (elapsed < limit);
        return nanos / (double) calls;
    }

    private static double otherThreadsMillis() {
        long process =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
        return (double) (process - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()) / 1e6;
    }

    private double compilerMillis() {
        return compiler == null ? 0 : (double) compiler.getTotalCompilationTime();
    }
}
