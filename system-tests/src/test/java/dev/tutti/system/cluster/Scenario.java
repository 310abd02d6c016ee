package dev.tutti.system.cluster;

import dev.tutti.Application;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
                case "outlive" -> outlive(job);
                case "grow" -> {
                    Communicator all = job.isNewcomer() ? world : world.grow(1);
                    all.barrier();
                    System.out.println("rank " + all.rank() + " is on " + all.host(all.rank()));
                }
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }
    }

    /** Rank 0 replaces rank 1, and then fails to start a rank in a folder that only the launcher's host has. */
    private static void outlive(Job job) throws IOException {
        Communicator world = job.world();
        if (job.isNewcomer()) {
            System.out.println("the newcomer is on " + world.host(world.rank()));
            world.barrier();
            return;
        }
        world.barrier();
        System.out.println("ready");
        try {
            world.recv(Data.of(new int[1]), 1 - world.rank(), 0);
        } catch (RankFailedException e) {
            System.out.println("rank " + world.rank() + " outlived rank " + e.rank());
        }
        Communicator grown = world.shrink().grow(1);
        Path onlyHere = Files.createDirectory(Path.of("tmp/only-here").toAbsolutePath());
        try {
            job.self().spawn(List.of(new Application(1, List.of(Report.class.getName()), Optional.of(onlyHere))), 0);
        } catch (TuttiException e) {
            System.out.println(e.getMessage());
        }
        Files.delete(onlyHere);
        grown.barrier();
    }
}
