import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Times an allreduce of 4 MiB beside work of twice its length: {@code Overlap sleep|compute ROUNDS}. Sleep stands for
 * work that leaves a core free. Each round prints two times in nanoseconds, of the blocking and of the non-blocking
 * form. With {@code sleep} they are the time inside the library, and with {@code compute} that of the call and the work.
 */
final class Overlap {
    private static final int FLOATS = 1 << 20;

    /** The calls that warm up, and those that find a length, for each round. */
    private static final int WARM_CALLS = 4;

    private static final long TRIAL_STEPS = 1_000_000;

    private final Communicator world;
    private final float[] values = new float[FLOATS];
    private final Collective call = Collective.allreduce(Data.of(values), Op.SUM);
    private long state = 1;

    private Overlap(Communicator world) {
        this.world = world;
    }

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            new Overlap(job.world()).run(arguments[0].equals("sleep"), Integer.parseInt(arguments[1]));
        }
    }

    private void run(boolean sleeping, int rounds) {
        median(WARM_CALLS * rounds, () -> started(0, 0));
        long length = median(WARM_CALLS * rounds, () -> blocking(0));
        long trial = median(rounds, () -> compute(TRIAL_STEPS));
        long steps = sleeping ? 0 : 2 * length * TRIAL_STEPS / trial;
        long sleep = sleeping ? 2 * length : 0;
        median(rounds, () -> started(sleep, steps));
        StringBuilder lines = new StringBuilder();
        for (int round = 0; round < rounds; round++) {
            lines.append(slowest(() -> blocking(steps))).append(' ');
            lines.append(slowest(() -> started(sleep, steps))).append('\n');
        }
        if (world.rank() == 0) {
            System.out.print(lines);
        }
    }

    private long blocking(long steps) {
        long start = System.nanoTime();
        world.run(call);
        compute(steps);
        return System.nanoTime() - start;
    }

    /** Leaves the sleep out of the time. */
    private long started(long sleep, long steps) {
        long start = System.nanoTime();
        Request request = world.start(call);
        long asleep = System.nanoTime();
        long awake = asleep;
        while (awake - asleep < sleep) {
            LockSupport.parkNanos(sleep - (awake - asleep));
            awake = System.nanoTime();
        }
        compute(steps);
        request.await();
        return System.nanoTime() - start - (awake - asleep);
    }

    /** Returns its nanoseconds. */
    private long compute(long steps) {
        long start = System.nanoTime();
        long value = state;
        for (long i = 0; i < steps; i++) {
            value = value * 6364136223846793005L + (value >>> 29);
        }
        state = value;
        return System.nanoTime() - start;
    }

    private long slowest(LongSupplier nanos) {
        Arrays.fill(values, 1);
        world.barrier();
        return world.allreduce(nanos.getAsLong(), Op.MAX);
    }

    private long median(int times, LongSupplier nanos) {
        long[] all = new long[times];
        Arrays.setAll(all, _ -> slowest(nanos));
        Arrays.sort(all);
        return all[times / 2];
    }
}
