package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Prints, for 4 MiB calls by the default stack and by flat tuned, the median time and the bytes that crossed eth0. It
 * first warms up for some seconds, and then waits for rank 0's input to end: the link can be slowed down meanwhile.
 */
public final class SlowLink {
    private record Case(String collective, String stack, Communicator ranks) {}

    private final double[] values = new double[1 << 19];

    private SlowLink() {}

    public static void main(String[] arguments) throws IOException {
        int calls = Integer.parseInt(arguments[0]);
        Duration warmUp = Duration.ofSeconds(Integer.parseInt(arguments[1]));
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            List<Case> cases = new ArrayList<>(cases("slot", world));
            cases.addAll(cases("node", world.split(0, world.rank() % (world.size() / 2))));
            SlowLink link = new SlowLink();
            for (long end = System.nanoTime() + warmUp.toNanos(); world.allreduce(System.nanoTime() < end, Op.LAND); ) {
                cases.forEach(link::millis);
            }
            if (world.rank() == 0) {
                System.out.println("collective stack milliseconds bytes");
                System.in.readAllBytes();
            }
            for (Case each : cases) {
                link.measure(each, calls);
            }
        }
    }

    private static List<Case> cases(String placement, Communicator ranks) {
        Communicator flat = ranks.dup(Map.of("coll", "^hierarchical"));
        return List.of(
                new Case("allreduce", placement + "/hierarchical", ranks),
                new Case("allreduce", placement + "/tuned", flat),
                new Case("bcast", placement + "/hierarchical", ranks),
                new Case("bcast", placement + "/tuned", flat));
    }

    private void measure(Case each, int calls) throws IOException {
        each.ranks.barrier();
        long before = traffic();
        double[] millis = new double[calls];
        Arrays.setAll(millis, _ -> millis(each));
        Arrays.sort(millis);
        if (each.ranks.rank() == 0) {
            System.out.println(each.collective + " " + each.stack + " " + Math.round(millis[calls / 2]) + " "
                    + (traffic() - before) / calls);
        }
    }

    /** Makes one call, checks its result, and returns the slowest rank's time. */
    private double millis(Case each) {
        Communicator ranks = each.ranks;
        boolean bcast = each.collective.equals("bcast");
        Arrays.fill(values, ranks.rank() + 1);
        ranks.barrier();
        long start = System.nanoTime();
        if (bcast) {
            ranks.bcast(Data.of(values), 0);
        } else {
            ranks.allreduce(Data.of(values), Op.SUM);
        }
        double millis = ranks.allreduce((System.nanoTime() - start) / 1e6, Op.MAX);
        double expected = bcast ? 1 : ranks.size() * (ranks.size() + 1) / 2.0;
        for (double value : values) {
            if (value != expected) {
                throw new AssertionError(each + " is wrong");
            }
        }
        return millis;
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
