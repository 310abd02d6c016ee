package dev.tutti.launcher.bench;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.lang.foreign.Arena;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;

/**
 * The program that {@code tutti bench} runs on each rank, by the method of the OSU micro-benchmarks: each call is timed
 * alone, with a barrier before the next, and the result is the mean over calls and ranks. {@code benchmarks/bench.c}
 * does the same for native MPI: change both together.
 */
public final class BenchMain {
    private static final int MOST_WARMUPS = 10;

    /** The JIT counts as finished when it takes at most one part in this many of the time. */
    private static final int IDLE_COMPILER = 50;

    /** Batches of calls grow until one takes this part of the whole time. */
    private static final int BATCHES = 16;

    private final Communicator world;
    private final BenchPlan plan;
    private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();

    private BenchMain(Communicator world, BenchPlan plan) {
        this.world = world;
        this.plan = plan;
    }

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            new BenchMain(job.world(), BenchPlan.fromArguments(arguments)).run();
        }
    }

    private void run() {
        print("collective", "ranks", "bytes", "microseconds");
        for (Operation operation : plan.operations()) {
            for (long bytes : plan.sizesOf(operation)) {
                String micros = String.format(Locale.ROOT, "%.3f", measure(operation, bytes) / 1000);
                print(operation, world.size(), bytes, micros);
            }
        }
    }

    private double measure(Operation operation, long bytes) {
        try (Arena arena = Arena.ofShared()) {
            Workload workload = new Workload(world, operation, bytes, plan.memory(), arena);
            workload.validate();
            warmUp(workload);
            double nanos = meanNanos(workload, plan.time());
            workload.validate();
            return operation == Operation.PINGPONG ? nanos : overRanks(nanos, Op.SUM) / world.size();
        }
    }

    private void warmUp(Workload workload) {
        for (int round = 0; round < MOST_WARMUPS; round++) {
            double before = compilerMillis();
            meanNanos(workload, plan.warmup());
            if (overRanks(compilerMillis() - before, Op.MAX) * IDLE_COMPILER
                    <= (double) plan.warmup().toMillis()) {
                return;
            }
        }
    }

    /** Ranks agree on the clock only between batches, so that they all make the same number of calls. */
    private double meanNanos(Workload workload, Duration time) {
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
            elapsed = overRanks((double) (System.nanoTime() - start), Op.MAX);
            if ((elapsed - previous) * BATCHES < limit) {
                batch *= 2;
            }
        } while (elapsed < limit);
        return nanos / (double) calls;
    }

    private double compilerMillis() {
        return compiler == null ? 0 : (double) compiler.getTotalCompilationTime();
    }

    private double overRanks(double value, Op op) {
        double[] result = {0};
        world.allreduce(Data.of(new double[] {value}), Data.of(result), op);
        return result[0];
    }

    private void print(Object collective, Object ranks, Object bytes, Object micros) {
        if (world.rank() == 0) {
            System.out.println(String.format(
                    Locale.ROOT, plan.csv() ? "%s,%s,%s,%s" : "%-16s %6s %12s %14s", collective, ranks, bytes, micros));
        }
    }
}
