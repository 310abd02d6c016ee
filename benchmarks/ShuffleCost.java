import dev.tutti.Blocks;
import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The time to deal a million small records by key, from a list to a list: with {@code shuffle}, and with {@code alltoallv}
 * of arrays that are packed by hand.
 *
 * <p>The argument {@code shuffle} or {@code alltoallv} times the first call of that way in a cold JVM, with the making of
 * the codec. A number times so many turns of both in one JVM, after as many to warm up, and gives the medians.
 */
public final class ShuffleCost {
    private static final int ROWS = 1_000_000;

    private record Row(long key, int count, double amount) {}

    private static final int WORDS = 3;

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            List<Row> rows = new ArrayList<>();
            SplittableRandom random = new SplittableRandom(world.rank());
            for (int i = world.rank(); i < ROWS; i += world.size()) {
                rows.add(new Row(random.nextLong(), i, random.nextDouble()));
            }
            String result = switch (arguments[0]) {
                case "shuffle" -> "first shuffle %.1f ms".formatted(millis(world, rows, true));
                case "alltoallv" -> "first alltoallv %.1f ms".formatted(millis(world, rows, false));
                default -> inTurns(world, rows, Integer.parseInt(arguments[0]));
            };
            if (!shuffle(world, rows).equals(alltoallv(world, rows))) {
                throw new AssertionError("The two ways give different rows.");
            }
            if (world.rank() == 0) {
                System.out.println(result);
            }
        }
    }

    private static String inTurns(Communicator world, List<Row> rows, int turns) {
        double[] shuffled = new double[turns];
        double[] packed = new double[turns];
        for (int turn = 0; turn < 2 * turns; turn++) {
            shuffled[turn % turns] = millis(world, rows, true);
            packed[turn % turns] = millis(world, rows, false);
        }
        Arrays.sort(shuffled);
        Arrays.sort(packed);
        return "shuffle %.1f ms, alltoallv %.1f ms, ratio %.2f"
                .formatted(shuffled[turns / 2], packed[turns / 2], shuffled[turns / 2] / packed[turns / 2]);
    }

    /** Returns the time of the slowest rank. */
    private static double millis(Communicator world, List<Row> rows, boolean shuffle) {
        world.barrier();
        long start = System.nanoTime();
        List<Row> _ = shuffle ? shuffle(world, rows) : alltoallv(world, rows);
        return world.allreduce(System.nanoTime() - start, Op.MAX) / 1e6;
    }

    private static List<Row> shuffle(Communicator world, List<Row> rows) {
        return world.shuffle(Codec.record(Row.class), rows, row -> Long.hashCode(row.key()));
    }

    private static List<Row> alltoallv(Communicator world, List<Row> rows) {
        int ranks = world.size();
        int[] sendCounts = new int[ranks];
        for (Row row : rows) {
            sendCounts[Math.floorMod(Long.hashCode(row.key()), ranks)] += WORDS;
        }
        int[] next = new int[ranks];
        for (int rank = 1; rank < ranks; rank++) {
            next[rank] = next[rank - 1] + sendCounts[rank - 1];
        }
        long[] send = new long[WORDS * rows.size()];
        for (Row row : rows) {
            int rank = Math.floorMod(Long.hashCode(row.key()), ranks);
            int at = next[rank];
            send[at] = row.key();
            send[at + 1] = row.count();
            send[at + 2] = Double.doubleToRawLongBits(row.amount());
            next[rank] = at + WORDS;
        }
        int[] receiveCounts = new int[ranks];
        world.alltoall(Data.of(sendCounts), Data.of(receiveCounts));
        int total = 0;
        for (int count : receiveCounts) {
            total += count;
        }
        long[] received = new long[total];
        world.alltoallv(Blocks.of(Data.of(send), sendCounts), Blocks.of(Data.of(received), receiveCounts));
        List<Row> mine = new ArrayList<>(total / WORDS);
        for (int at = 0; at < total; at += WORDS) {
            mine.add(new Row(received[at], (int) received[at + 1], Double.longBitsToDouble(received[at + 2])));
        }
        return mine;
    }
}
