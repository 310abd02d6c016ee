package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;

/** Programs for {@code tutti run} on several hosts; the first argument chooses. */
public final class Scenario {
    static final int LINES = 20_000;

    private Scenario() {}

    static String line(int rank, int number) {
        return rank + " " + number + " " + "x".repeat(number % 100);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "streams" -> {
                    CRC32 sum = new CRC32();
                    sum.update(System.in.readAllBytes());
                    System.err.println("read " + sum.getValue());
                    for (int number = 0; number < LINES; number++) {
                        System.out.println(line(world.rank(), number));
                    }
                }
                case "throw" -> {
                    if (world.rank() == world.size() - 1) {
                        throw new IllegalStateException("the last rank's own fault");
                    }
                    world.barrier();
                }
                case "stay" -> {
                    new ProcessBuilder("sleep", "1000").start();
                    Files.writeString(Path.of("secret-" + world.rank()), System.getenv("TUTTI_SECRET"));
                    world.barrier();
                    System.out.println("ready");
                    Thread.sleep(Long.MAX_VALUE);
                }
                case "outlive" -> {
                    world.barrier();
                    System.out.println("ready");
                    try {
                        world.recv(Data.of(new int[1]), 1 - world.rank(), 0);
                    } catch (RankFailedException e) {
                        System.out.println("rank " + world.rank() + " outlived rank " + e.rank());
                    }
                }
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }
    }
}
