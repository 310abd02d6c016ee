package dev.tutti.system.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The programs that the launcher's tests run, already compiled. The first argument names one. */
final class Scenarios {
    private static final long FOREVER = 100_000;

    private Scenarios() {}

    /** Returns {@code tutti run}, with options, of a scenario. */
    static Command run(int ranks, String scenario, Object... options) {
        return Command.tutti(arguments(ranks, scenario, options).toArray());
    }

    /** Returns the same as a line for a shell. */
    static String line(int ranks, String scenario, Object... options) {
        return "tutti '" + String.join("' '", arguments(ranks, scenario, options)) + "'";
    }

    private static List<String> arguments(int ranks, String scenario, Object... options) {
        Path classes = Checkout.ROOT.resolve("system-tests/target/test-classes");
        List<String> words = new ArrayList<>(List.of("run", "-n", "" + ranks, "-cp", classes.toString()));
        List.of(options).forEach(option -> words.add(option.toString()));
        words.add(Scenarios.class.getName());
        words.addAll(List.of(scenario.split(" ")));
        return words;
    }

    static void main(String[] arguments) throws Exception {
        int rank = Integer.parseInt(System.getenv("TUTTI_RANK"));
        switch (arguments[0]) {
            case "pieces" -> pieces(rank);
            case "bytes" -> System.out.writeBytes(new byte[] {(byte) 0xff, 0, '\r', '\n', (byte) 0xc3});
            case "unfinished" -> System.out.print("last of " + rank);
            case "prompt" -> prompt(rank);
            case "endless" -> {
                while (true) {
                    System.out.println("y");
                }
            }
            case "flood" -> flood(rank);
            case "sleep" -> sleep();
            case "jvm" -> describeJvm();
            case "absent" -> {
                if (rank != 1) {
                    Tutti.join().close();
                }
            }
            default -> inJob(arguments, rank);
        }
    }

    private static void inJob(String[] arguments, int rank) throws Exception {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "fail" -> fail(world, arguments[1]);
                case "uneven" -> {
                    for (int i = 0; i < (rank == 2 ? 4 : 5); i++) {
                        world.allreduce(Data.of(new int[1]), Op.SUM);
                    }
                }
                case "outlive" -> outlive(world);
                case "bcast" -> world.bcast(Data.of(new int[rank == 1 ? Integer.parseInt(arguments[1]) : 100]), 0);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        } finally {
            if (rank == 2 && List.of(arguments).contains("throw")) {
                Thread.sleep(300); // so that the ranks which need it exit first
            }
        }
    }

    /** Each rank starts a child. Then rank 2 fails, while rank 0 needs it and rank 1 ignores all hints to stop. */
    private static void fail(Communicator world, String how) throws Exception {
        Process child = new ProcessBuilder("sleep", "100").start();
        Thread.ofPlatform().daemon(false).start(Scenarios::sleep);
        System.out.println("pids " + ProcessHandle.current().pid() + " " + child.pid() + " of " + world.rank());
        if (world.rank() == 1) {
            Runtime.getRuntime().addShutdownHook(new Thread(Scenarios::sleep));
        }
        world.barrier();
        System.out.println("ready");
        if (world.rank() == 0) {
            world.recv(Data.of(new int[1]), 2, 0);
        } else if (world.rank() == 2 && how.equals("throw")) {
            throw new IllegalStateException("out of cheese");
        } else if (world.rank() == 2 && how.equals("exit")) {
            System.exit(7);
        }
        sleep();
    }

    /** Rank 2 throws, rank 1 waits for any source, and rank 0 stays in the job until its input ends. */
    private static void outlive(Communicator world) throws Exception {
        switch (world.rank()) {
            case 2 -> throw new IllegalStateException("bad task 17");
            case 1 -> {
                try {
                    world.recv(Data.empty(), Communicator.ANY_SOURCE, 0);
                } catch (RankFailedException e) {
                    System.out.println("heard: " + e.getMessage());
                }
            }
            default -> System.in.readAllBytes();
        }
    }

    private static void sleep() {
        try {
            Thread.sleep(FOREVER);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void pieces(int rank) {
        for (int line = 0; line < 200; line++) {
            for (int piece = 0; piece < (line == 100 ? 3000 : 3); piece++) {
                System.out.print(Integer.toString(rank).repeat(1000));
                System.out.flush();
            }
            System.out.println();
            System.err.println("error " + rank);
        }
    }

    /** Rank 0 draws a progress bar. Rank 1 prints more than the launcher holds in memory, and throws. */
    private static void flood(int rank) {
        if (rank == 0) {
            System.out.print("\rbar");
            sleep();
        }
        for (int thousand = 0; thousand < 100; thousand++) {
            System.out.print((thousand + "x".repeat(100) + "\n").repeat(1000));
        }
        throw new IllegalStateException("after the flood");
    }

    private static void prompt(int rank) throws Exception {
        if (rank == 0) {
            System.out.print("Name? ");
        }
        String name = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        (rank == 0 ? System.out : System.err).println("rank " + rank + " read " + name);
    }

    private static void describeJvm() {
        System.out.println(Runtime.getRuntime().maxMemory());
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(System.getenv("TUTTI_HOST_CORES"));
        System.out.println(Scenarios.class.getModule().isNativeAccessEnabled());
        System.out.println(ManagementFactory.getGarbageCollectorMXBeans().stream()
                .map(GarbageCollectorMXBean::getName)
                .toList());
    }
}
