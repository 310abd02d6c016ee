import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.Arrays;

/**
 * The time of an {@code admit()} with nobody waiting over that of an 8 B allreduce. The argument is the number of pairs
 * of turns, which follow as many to warm up.
 */
public final class AdmitCost {
    private static final int CALLS = 20_000;
    private static final Data NUMBER = Data.of(new long[1]);

    public static void main(String[] arguments) {
        int pairs = Integer.parseInt(arguments[0]);
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            world.barrier();
            long start = System.nanoTime();
            var _ = world.admit();
            double firstMillis = (System.nanoTime() - start) / 1e6;
            double[] admits = new double[pairs];
            double[] allreduces = new double[pairs];
            for (int pair = 0; pair < 2 * pairs; pair++) {
                admits[pair % pairs] = micros(world, world::admit);
                allreduces[pair % pairs] = micros(world, () -> world.allreduce(NUMBER, Op.SUM));
            }
            Arrays.sort(admits);
            Arrays.sort(allreduces);
            if (world.rank() == 0) {
                System.out.printf(
                        "admit %.2f us, allreduce %.2f us, ratio %.2f; the first admit %.0f ms%n",
                        admits[pairs / 2],
                        allreduces[pairs / 2],
                        admits[pairs / 2] / allreduces[pairs / 2],
                        firstMillis);
            }
        }
    }

    private static double micros(Communicator world, Runnable call) {
        world.barrier();
        long start = System.nanoTime();
        for (int i = 0; i < CALLS; i++) {
            call.run();
        }
        return (System.nanoTime() - start) / 1e3 / CALLS;
    }
}
