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
 * Measures on order, so that {@code benchmarks/compare} can let several warm jobs take turns of a few milliseconds.
 *
 * <p>Each rank sleeps on the pipe that is named for it, and reads lines of {@code ORDER OPERATION BYTES MILLISECONDS}.
 * A cell is one {@code prepare}, any number of {@code time}, and one {@code finish}. With {@code begin} in place
 * of {@code prepare}, the warm-up ends on time even if the JIT compiler is still busy. Rank 0 prints {@code done
 * NANOSECONDS} at the start and after each order.
 */
record InterleavedRunner(Communicator world, BufferKind memory) {
    /** One part in this many is added to a turn, untimed, for the ranks to wake and the caches to fill. */
    private static final int WAKING = 4;

    private record Order(String verb, BenchOperation operation, long bytes, Duration time) {
        static Order of(String line) {
            String[] words = line.split(" ", -1);
            return new Order(
                    words[0],
                    BenchOperation.valueOf(words[1].toUpperCase(Locale.ROOT)),
                    Long.parseLong(words[2]),
                    Duration.ofMillis(Long.parseLong(words[3])));
        }
    }

    void take(Path pipes) throws IOException {
        try (BufferedReader orders = Files.newBufferedReader(pipes.resolve(Integer.toString(world.rank())))) {
            answer(0);
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                cell(Order.of(line), orders);
            }
        }
    }

    private void cell(Order first, BufferedReader orders) throws IOException {
        Stopwatch stopwatch = new Stopwatch(world);
        try (Arena arena = Arena.ofShared()) {
            Workload workload = Workload.of(world, first.operation, first.bytes, memory, arena);
            workload.validate();
            if (first.verb.equals("begin")) {
                stopwatch.measure(workload, first.time);
            } else {
                stopwatch.warmUp(workload, first.time);
            }
            answer(0);
            for (String line = orders.readLine(); line != null && line.startsWith("time "); line = orders.readLine()) {
                Duration time = Order.of(line).time;
                stopwatch.measure(workload, time.dividedBy(WAKING));
                answer(stopwatch.measure(workload, time));
            }
            workload.finish();
        }
        answer(0);
    }

    private void answer(double nanos) {
        world.barrier();
        if (world.rank() == 0) {
            System.out.println("done " + nanos);
        }
    }
}
