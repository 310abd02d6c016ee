import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.util.Arrays;

/** Rounds of a bucket exchange, whose counts are new each time. */
final class Buckets {
    static final int KEYS = 8192;

    private Buckets() {}

    static double run(Communicator world, int rounds) {
        int size = world.size();
        long[] keys = new long[KEYS];
        long[] sorted = new long[KEYS];
        long[] got = new long[KEYS * size];
        int[] sent = new int[size];
        int[] received = new int[size];
        int[] at = new int[size];
        long state = world.rank() + 1;
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            state = deal(state, keys, sorted, sent, at);
            world.alltoall(Data.of(sent), Data.of(received));
            world.alltoallv(Blocks.of(Data.of(sorted), sent), Blocks.of(Data.of(got), received));
            total += world.allreduce(got[0] & 1023, Op.MAX);
        }
        return total;
    }

    /** Draws keys of 31 bits, sorts them by the rank that gets them, and returns the generator's new state. */
    static long deal(long state, long[] keys, long[] sorted, int[] sent, int[] at) {
        int size = sent.length;
        Arrays.fill(sent, 0);
        for (int i = 0; i < keys.length; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            keys[i] = state >>> 33;
            sent[(int) (keys[i] * size >>> 31)]++;
        }
        offsets(sent, at);
        for (long key : keys) {
            sorted[at[(int) (key * size >>> 31)]++] = key;
        }
        return state;
    }

    static void offsets(int[] counts, int[] offsets) {
        for (int i = 0, sum = 0; i < counts.length; sum += counts[i++]) {
            offsets[i] = sum;
        }
    }
}
