import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.Map;

/**
 * The time of a 64 KiB allreduce with {@code trace} over that without, for a job that has {@code coll_trace_file} set.
 * The argument is the number of pairs of turns. Each pair has new communicators, as their memory's place matters too.
 */
public final class TraceCost {
    private static final int CALLS = 3_000;
    private static final Data SEND = Data.of(new double[8192]);
    private static final Data RECEIVE = Data.of(new double[8192]);

    public static void main(String[] arguments) {
        int pairs = Integer.parseInt(arguments[0]);
        try (Job job = Tutti.join()) {
            double[] ratios = new double[pairs];
            double[] plainMicros = new double[pairs];
            // The first half only warms up.
            for (int pair = -pairs; pair < pairs; pair++) {
                try (Communicator traced = job.world().dup();
                        Communicator plain = job.world().dup(Map.of("coll", "^trace"))) {
                    double first = micros(pair % 2 == 0 ? traced : plain);
                    double second = micros(pair % 2 == 0 ? plain : traced);
                    if (pair >= 0) {
                        ratios[pair] = pair % 2 == 0 ? first / second : second / first;
                        plainMicros[pair] = pair % 2 == 0 ? second : first;
                    }
                }
            }
            Arrays.sort(ratios);
            Arrays.sort(plainMicros);
            if (job.world().rank() == 0) {
                System.out.printf(
                        "untraced %.1f us; traced over untraced %.3f (quartiles %.3f and %.3f)%n",
                        plainMicros[pairs / 2], ratios[pairs / 2], ratios[pairs / 4], ratios[3 * pairs / 4]);
            }
        }
    }

    private static double micros(Communicator communicator) {
        call(communicator, CALLS / 10);
        long start = System.nanoTime();
        call(communicator, CALLS);
        return (System.nanoTime() - start) / 1e3 / CALLS;
    }

    private static void call(Communicator communicator, int times) {
        for (int i = 0; i < times; i++) {
            communicator.allreduce(SEND, RECEIVE, Op.SUM);
        }
    }
}
