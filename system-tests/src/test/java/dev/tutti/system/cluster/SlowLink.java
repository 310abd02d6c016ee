package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Prints, for 4 MiB calls by the default stack and by flat tuned, the median time and the bytes that crossed eth0. */
public final class SlowLink {
    private static final int CALLS = 3;

    private SlowLink() {}

    public static void main(String[] arguments) throws IOException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            compare("slot", world);
            compare("node", world.split(0, world.rank() % (world.size() / 2)));
        }
    }

    private static void compare(String placement, Communicator ranks) throws IOException {
        Communicator flat = ranks.dup(Map.of("coll", "^hierarchical"));
        for (String collective : new String[] {"allreduce", "bcast"}) {
            measure(collective, placement + "/hierarchical", ranks);
            measure(collective, placement + "/tuned", flat);
        }
    }

    private static void measure(String collective, String stack, Communicator ranks) throws IOException {
        double[] values = new double[1 << 19];
        long[] millis = new long[CALLS];
        long before = traffic();
        for (int call = 0; call < CALLS; call++) {
            Arrays.fill(values, ranks.rank() + 1);
            ranks.barrier();
            long start = System.nanoTime();
            if (collective.equals("bcast")) {
                ranks.bcast(Data.of(values), 0);
            } else {
                ranks.allreduce(Data.of(values), Op.SUM);
            }
            millis[call] = ranks.allreduce((System.nanoTime() - start) / 1_000_000, Op.MAX);
            double expected = collective.equals("bcast") ? 1 : ranks.size() * (ranks.size() + 1) / 2.0;
            if (Arrays.stream(values).anyMatch(value -> value != expected)) {
                throw new AssertionError(collective + " by " + stack + " is wrong on rank " + ranks.rank());
            }
        }
        Arrays.sort(millis);
        if (ranks.rank() == 0) {
            System.out.println(collective + " " + stack + " " + millis[CALLS / 2] + " " + (traffic() - before) / CALLS);
        }
    }

    private static long traffic() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/net/dev"))) {
            String[] fields = line.strip().split("[: ]+", -1);
            if (fields[0].equals("eth0")) {
                return Long.parseLong(fields[1]) + Long.parseLong(fields[9]);
            }
        }
        throw new IOException("There is no eth0.");
    }
}
