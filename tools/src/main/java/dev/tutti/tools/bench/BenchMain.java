package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Tutti;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The program that {@code tutti bench} runs on each rank. */
public final class BenchMain {
    private final Communicator world;
    private final BenchPlan plan;
    private final Stopwatch stopwatch;

    private BenchMain(Communicator world, BenchPlan plan) {
        this.world = world;
        this.plan = plan;
        stopwatch = new Stopwatch(world);
    }

    public static void main(String[] arguments) throws IOException {
        BenchPlan plan = BenchPlan.fromArguments(arguments);
        try (Job job = Tutti.join()) {
            if (plan.mixed()) {
                ProfilePollution.run(job.world(), plan.warmup());
            }
            if (plan.turns().isEmpty()) {
                new BenchMain(job.world(), plan).run();
            } else {
                new InterleavedRunner(job.world(), plan.data()).serve(Path.of(plan.turns()));
            }
        }
    }

    private void run() throws IOException {
        BenchPage page = new BenchPage();
        List<String> header = new ArrayList<>(List.of("microseconds"));
        if (plan.details()) {
            header.addAll(DetailedTimings.COLUMNS);
        }
        print("collective", "ranks", "bytes", header);
        for (BenchOperation operation : plan.operations()) {
            for (long bytes : plan.sizesOf(operation)) {
                List<Double> measured = measure(operation, bytes);
                page.add(operation, bytes, measured.getFirst());
                List<String> figures = measured.stream()
                        .map(figure -> String.format(Locale.ROOT, "%.3f", figure))
                        .toList();
                print(operation, world.size(), bytes, figures);
            }
        }
        if (world.rank() == 0 && !plan.html().isEmpty()) {
            page.write(world, plan);
        }
    }

    private List<Double> measure(BenchOperation operation, long bytes) {
        try (Arena arena = Arena.ofShared()) {
            Workload workload = Workload.of(world, operation, bytes, plan.data(), arena);
            if (plan.persistent() && workload instanceof CollectiveWorkload collective) {
                collective.persist();
            }
            DetailedTimings details = new DetailedTimings(world, workload, stopwatch);
            double firstMillis = plan.details() ? details.firstCallsMillis() : 0;
            workload.validate();
            stopwatch.warmUp(workload, plan.warmup());
            double nanos = stopwatch.measure(workload, plan.time());
            List<Double> figures = new ArrayList<>(List.of(nanos / 1000));
            if (plan.details()) {
                int calls = details.callsIn(plan.time(), nanos);
                figures.addAll(List.of(details.tailMicros(calls), firstMillis, details.allocatedBytes(calls)));
            }
            workload.finish();
            return figures;
        }
    }

    private void print(Object collective, Object ranks, Object bytes, List<String> figures) {
        if (world.rank() == 0) {
            StringBuilder line = new StringBuilder(
                    String.format(Locale.ROOT, plan.csv() ? "%s,%s,%s" : "%-16s %6s %12s", collective, ranks, bytes));
            figures.forEach(figure -> line.append(plan.csv() ? "," + figure : " %16s".formatted(figure)));
            System.out.println(line);
        }
    }
}
