import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.Arrays;

/** Sums 0.1, 0.2 and so on over the ranks, in a short buffer and in a long one. It knows nothing of the plugin. */
public final class SumFloats {
    public static void main(String[] args) {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            for (int count : new int[] {10, 100_000}) {
                float[] values = new float[count];
                Arrays.fill(values, 0.1f * (world.rank() + 1));
                world.allreduce(Data.of(values), Op.SUM);
                System.out.println(count + " floats: " + values[0]);
            }
        }
    }
}
