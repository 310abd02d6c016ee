// In package mpi, to reach the very communicator that the layer calls.
package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/** Times short collectives through package mpi and through Tutti's own API, in turns within one job. */
final class MpiLayer {
    private static final int CALLS = 2_000;

    private interface Batch {
        void run() throws MPIException;
    }

    private MpiLayer() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        int turns = args.length == 0 ? 1_000 : Integer.parseInt(args[0]);
        double[] in = {1};
        double[] out = {0};
        compare("allreduce of 8 B, arrays", turns, () -> own(Data.of(in), Data.of(out)), () -> layered(in, out));
        DoubleBuffer directIn = MPI.newDoubleBuffer(1);
        DoubleBuffer directOut = MPI.newDoubleBuffer(1);
        compare(
                "allreduce of 8 B, direct buffers",
                turns,
                () -> own(Data.of(directIn), Data.of(directOut)),
                () -> layered(directIn, directOut));
        for (int count : new int[] {1, 128, 2048}) {
            double[] values = new double[count];
            compare(
                    "bcast of " + 8 * count + " B",
                    turns,
                    () -> ownBcasts(Data.of(values)),
                    () -> layeredBcasts(values));
        }
        MPI.Finalize();
    }

    /** The root changes with each call, so that no rank runs ahead. */
    private static void ownBcasts(Data data) {
        Communicator world = MPI.COMM_WORLD.open();
        for (int call = 0; call < CALLS; call++) {
            world.bcast(data, call % world.size());
        }
    }

    private static void layeredBcasts(double[] values) throws MPIException {
        int size = MPI.COMM_WORLD.getSize();
        for (int call = 0; call < CALLS; call++) {
            MPI.COMM_WORLD.bcast(values, values.length, MPI.DOUBLE, call % size);
        }
    }

    private static void own(Data in, Data out) {
        Communicator world = MPI.COMM_WORLD.open();
        for (int call = 0; call < CALLS; call++) {
            world.allreduce(in, out, Op.SUM);
        }
    }

    private static void layered(Object in, Object out) throws MPIException {
        for (int call = 0; call < CALLS; call++) {
            MPI.COMM_WORLD.allReduce(in, out, 1, MPI.DOUBLE, MPI.SUM);
        }
    }

    private static void compare(String call, int turns, Batch own, Batch layered) throws MPIException {
        double[] ownTimes = new double[turns];
        double[] layeredTimes = new double[turns];
        for (int turn = 0; turn < turns; turn++) {
            ownTimes[turn] = nanosPerCall(own);
            layeredTimes[turn] = nanosPerCall(layered);
        }
        double base = median(ownTimes);
        double through = median(layeredTimes);
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.printf(
                    "%s: Tutti %.0f ns, package mpi %.0f ns, ratio %.3f%n", call, base, through, through / base);
        }
    }

    private static double nanosPerCall(Batch batch) throws MPIException {
        long begun = System.nanoTime();
        batch.run();
        return (System.nanoTime() - begun) / (double) CALLS;
    }

    /** Leaves out the first half, in which the JIT compiler is at work. */
    private static double median(double[] times) {
        double[] warm = Arrays.copyOfRange(times, times.length / 2, times.length);
        Arrays.sort(warm);
        return warm[warm.length / 2];
    }
}
