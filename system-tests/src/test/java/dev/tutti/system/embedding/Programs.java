package dev.tutti.system.embedding;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.testing.Ports;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** A short program, and the ways in which these tests start one. */
public final class Programs {
    static final Path CLASSES = locationOf(Programs.class);

    private Programs() {}

    /** Prints the sum of a long message of ones from rank 0, over all ranks: 100,000 for each. */
    public static void main(String[] args) {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            int[] ones = new int[100_000];
            Arrays.fill(ones, world.rank() == 0 ? 1 : 0);
            world.bcast(Data.of(ones), 0);
            System.out.println(world.allreduce(Arrays.stream(ones).sum(), Op.SUM));
        }
    }

    /** Runs {@link #main} as a job of two under the launcher. */
    static Command launched(Object... options) {
        return Command.tutti(
                        Stream.of(Stream.of("run", "-n", 2), Stream.of(options), Stream.of(Programs.class.getName()))
                                .flatMap(words -> words)
                                .toArray())
                .env("CLASSPATH", CLASSES);
    }

    static Command java(Object... arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        return Command.of(Stream.concat(Stream.of(java), Stream.of(arguments)).toArray());
    }

    /** Returns the library, with no logging backend, and these tests. */
    static String classPath() {
        return Checkout.distribution().resolve("lib/*") + ":" + CLASSES + ":" + locationOf(Ports.class);
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().getPath());
    }
}
