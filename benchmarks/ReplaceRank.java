import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Times the replacement of a rank: from its SIGKILL to the end of the first allreduce after {@code shrink().grow(1)}.
 * Rank 0 kills the last rank, so many times. On Linux it also counts the launcher's threads and descriptors.
 *
 * <pre>./tutti run -n 4 --keep-going benchmarks/ReplaceRank.java 20</pre>
 */
public final class ReplaceRank {
    private ReplaceRank() {}

    public static void main(String[] arguments) throws IOException {
        double[] millis = new double[Integer.parseInt(arguments[0])];
        try (Job job = Tutti.join()) {
            Communicator all = job.world();
            long killed = 0;
            for (int round = 0; ; round++) {
                // The last rank's process id, and whether to go on.
                long[] shared = {
                    all.rank() == all.size() - 1 ? ProcessHandle.current().pid() : 0,
                    all.rank() == 0 && round < millis.length ? 1 : 0
                };
                all.allreduce(Data.of(shared), Op.SUM);
                if (all.rank() == 0 && round > 0) {
                    millis[round - 1] = (System.nanoTime() - killed) / 1e6;
                }
                if (all.rank() == 0 && (round == 2 || round == millis.length)) {
                    describeLauncher(round);
                }
                if (shared[1] == 0) {
                    break;
                }
                // Once all have reported, none is still in the allreduce.
                all.reduce(Data.of(new int[1]), Op.SUM, 0);
                if (all.rank() == 0) {
                    killed = System.nanoTime();
                    ProcessHandle.of(shared[0]).orElseThrow().destroyForcibly();
                }
                all = replaceLast(all);
            }
            if (all.rank() == 0) {
                double first = millis[0];
                Arrays.sort(millis);
                System.out.printf(
                        "%d ranks: first %.0f ms, median %.0f ms, longest %.0f ms%n",
                        all.size(), first, millis[millis.length / 2], millis[millis.length - 1]);
            }
        }
    }

    private static Communicator replaceLast(Communicator all) {
        try {
            // Nothing is sent: the last rank waits for its death, and the others for the news of it.
            all.recv(Data.of(new int[1]), all.rank() == all.size() - 1 ? 0 : all.size() - 1, 0);
            throw new IllegalStateException("A message came from nowhere.");
        } catch (TuttiException _) {
            try (all;
                    Communicator survivors = all.shrink()) {
                return survivors.grow(1);
            }
        }
    }

    private static void describeLauncher(int round) throws IOException {
        Path launcher = Path.of(
                "/proc/" + ProcessHandle.current().parent().orElseThrow().pid());
        if (Files.exists(launcher)) {
            try (Stream<Path> threads = Files.list(launcher.resolve("task"));
                    Stream<Path> descriptors = Files.list(launcher.resolve("fd"))) {
                System.out.printf(
                        "after %d rounds, the launcher has %d threads and %d descriptors%n",
                        round, threads.count(), descriptors.count());
            }
        }
    }
}
