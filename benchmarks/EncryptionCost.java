import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.Locale;

/**
 * Prints the milliseconds that the slowest rank takes to join, and for allreduces of 4 MiB in a cold and in a warm JVM;
 * then the microseconds of a warm one of 8 B. The script {@code encryption} runs it between two hosts.
 */
public final class EncryptionCost {
    public static void main(String[] arguments) {
        long start = System.nanoTime();
        try (Job job = Tutti.join()) {
            double joining = (System.nanoTime() - start) / 1e6;
            Communicator world = job.world();
            joining = world.allreduce(joining, Op.MAX);
            double[] large = new double[1 << 19];
            double first = millis(world, large, 1);
            double early = millis(world, large, 9);
            double warm = warmMillis(world, large, 1);
            double small = 1000 * warmMillis(world, new double[1], 500);
            if (world.rank() == 0) {
                IO.println(String.format(Locale.ROOT, "%.0f %.1f %.1f %.2f %.1f", joining, first, early, warm, small));
            }
        }
    }

    /** Returns the median of 15 batches, after two seconds of the same calls. */
    private static double warmMillis(Communicator world, double[] values, int calls) {
        for (long end = System.nanoTime() + 2_000_000_000L; world.allreduce(System.nanoTime() < end, Op.LAND); ) {
            millis(world, values, calls);
        }
        double[] times = new double[15];
        Arrays.setAll(times, _ -> millis(world, values, calls));
        Arrays.sort(times);
        return times[times.length / 2];
    }

    /** Returns the mean time of some calls on the slowest rank, and checks their result. */
    private static double millis(Communicator world, double[] values, int calls) {
        Arrays.fill(values, 1);
        world.barrier();
        long start = System.nanoTime();
        for (int call = 0; call < calls; call++) {
            world.allreduce(Data.of(values), Op.SUM);
        }
        double millis = world.allreduce((System.nanoTime() - start) / 1e6 / calls, Op.MAX);
        if (values[values.length - 1] != Math.pow(world.size(), calls)) {
            throw new IllegalStateException("a wrong sum");
        }
        return millis;
    }
}
