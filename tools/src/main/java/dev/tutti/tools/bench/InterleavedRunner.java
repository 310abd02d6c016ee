package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/**
 * Measures on request, so that {@code benchmarks/compare} can let several warm jobs take turns of a few milliseconds.
 *
 * <p>Each rank sleeps on the pipe that is named for it, and reads lines of {@code VERB OPERATION BYTES MILLISECONDS}.
 * A case is one {@code prepare}, any number of {@code time}, and one {@code finish}. With {@code begin} in place
 * of {@code prepare}, the warm-up ends on time even if the JIT compiler is still busy. Rank 0 prints {@code done
 * NANOSECONDS} at the start and after each request.
 */
record InterleavedRunner(Communicator world, BenchData data) {
    /** Each turn starts with this fraction of its time untimed, for the ranks to wake and the caches to fill. */
    private static final int UNTIMED_DIVISOR = 4;

    private record Request(String verb, BenchOperation operation, long bytes, Duration time) {
        static Request of(String line) {
            String[] words = line.split(" ", -1);
            return new Request(
                    words[0],
                    BenchOperation.valueOf(words[1].toUpperCase(Locale.ROOT)),
                    Long.parseLong(words[2]),
                    Duration.ofMillis(Long.parseLong(words[3])));
        }
    }

    void serve(Path pipes) throws IOException {
        try (BufferedReader requests = Files.newBufferedReader(pipes.resolve(Integer.toString(world.rank())))) {
            printDone(0);
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                runCase(Request.of(line), requests);
            }
        }
    }

    private void runCase(Request first, BufferedReader requests) throws IOException {
        Stopwatch stopwatch = new Stopwatch(world);
        try (Arena arena = Arena.ofShared()) {
            Workload workload = Workload.of(world, first.operation, first.bytes, data, arena);
            workload.validate();
            if (first.verb.equals("begin")) {
                stopwatch.measure(workload, first.time);
            } else {
                stopwatch.warmUp(workload, first.time);
            }
            printDone(0);
            for (String line = requests.readLine();
                    line != null && line.startsWith("time ");
                    line = requests.readLine()) {
                Duration time = Request.of(line).time;
                stopwatch.measure(workload, time.dividedBy(UNTIMED_DIVISOR));
                printDone(stopwatch.measure(workload, time));
            }
            workload.finish();
        }
        printDone(0);
    }

    private void printDone(double nanos) {
        world.barrier();
        if (world.rank() == 0) {
            System.out.println("done " + nanos);
        }
    }
}
