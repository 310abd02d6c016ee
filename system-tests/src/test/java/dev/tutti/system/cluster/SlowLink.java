package dev.tutti.system.cluster;

import dev.tutti.Collective;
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
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Prints, for 4 MiB calls by the default stack and by flat tuned, the mean time and the bytes that crossed eth0. It
 * first warms up for some seconds, and then waits for rank 0's input to end: the link can be slowed down meanwhile.
 */
public final class SlowLink {
    private enum Call {
        ALLREDUCE,
        BCAST_FROM_FIRST,
        BCAST_FROM_EACH,
        ALLGATHER,
        REDUCE_SCATTER,
        /** From the first rank to the last: the least that a bcast can take. */
        SEND
    }

    private record Case(Call call, String stack, Communicator ranks) {}

    private final double[] values = new double[1 << 19];

    private SlowLink() {}

    public static void main(String[] arguments) throws IOException {
        int calls = Integer.parseInt(arguments[0]);
        Duration warmUp = Duration.ofSeconds(Integer.parseInt(arguments[1]));
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            List<Case> cases = new ArrayList<>(cases("slot", world));
            cases.addAll(cases("node", world.split(0, world.rank() % (world.size() / 2))));
            cases.add(new Case(Call.SEND, "slot/none", world));
            SlowLink link = new SlowLink();
            for (long end = System.nanoTime() + warmUp.toNanos(); world.allreduce(System.nanoTime() < end, Op.LAND); ) {
                cases.forEach(each -> link.millis(each, 0));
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
        Communicator whole = ranks.dup(Map.of("coll_hierarchical_segment_size", "1GiB"));
        List<Case> cases = new ArrayList<>();
        for (Call call : EnumSet.complementOf(EnumSet.of(Call.SEND))) {
            cases.add(new Case(call, placement + "/hierarchical", ranks));
            cases.add(new Case(call, placement + "/tuned", flat));
        }
        cases.add(new Case(Call.ALLREDUCE, placement + "/unpipelined", whole));
        return cases;
    }

    private void measure(Case each, int calls) throws IOException {
        each.ranks.barrier();
        long before = traffic();
        double millis = IntStream.range(0, calls)
                        .mapToDouble(turn -> millis(each, turn))
                        .sum()
                / calls;
        if (each.ranks.rank() == 0) {
            System.out.println(each.call + " " + each.stack + " " + Math.round(10 * millis) / 10.0 + " "
                    + (traffic() - before) / calls);
        }
    }

    /** Makes one call, checks its result, and returns the slowest rank's time. */
    private double millis(Case each, int turn) {
        Communicator ranks = each.ranks;
        int last = ranks.size() - 1;
        int root = each.call == Call.BCAST_FROM_EACH ? last - turn % ranks.size() : 0;
        Arrays.fill(values, ranks.rank() + 1);
        int block = values.length / ranks.size();
        ranks.barrier();
        long start = System.nanoTime();
        int expected = switch (each.call) {
            case ALLREDUCE -> {
                ranks.allreduce(Data.of(values), Op.SUM);
                yield ranks.size() * (ranks.size() + 1) / 2;
            }
            case BCAST_FROM_FIRST, BCAST_FROM_EACH -> {
                ranks.bcast(Data.of(values), root);
                yield root + 1;
            }
            case ALLGATHER -> {
                ranks.run(Collective.allgather(Data.of(values)));
                yield 0;
            }
            case REDUCE_SCATTER -> {
                ranks.run(Collective.reduceScatterBlock(Data.of(values), Op.SUM));
                yield ranks.size() * (ranks.size() + 1) / 2;
            }
            case SEND -> {
                if (ranks.rank() == 0) {
                    ranks.send(Data.of(values), last, 0);
                } else if (ranks.rank() == last) {
                    ranks.recv(Data.of(values), 0, 0);
                }
                yield ranks.rank() % last + 1;
            }
        };
        double millis = ranks.allreduce((System.nanoTime() - start) / 1e6, Op.MAX);
        for (int i = 0; i < (each.call == Call.REDUCE_SCATTER ? block : values.length); i++) {
            if (values[i] != (each.call == Call.ALLGATHER ? i / block + 1 : expected)) {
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
