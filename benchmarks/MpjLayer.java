// In package mpi, to reach the very communicator that the layer calls.
package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import java.util.Arrays;

/** Times an 8-byte allreduce through MPJ Express's API and through Tutti's own, in turns within one job. */
final class MpjLayer {
    private static final int CALLS = 2_000;
    private static final double[] IN = {1};
    private static final double[] OUT = {0};

    private MpjLayer() {}

    public static void main(String[] args) {
        String[] own = MPI.Init(args);
        double[] ratios = new double[own.length == 0 ? 1_000 : Integer.parseInt(own[0])];
        Arrays.setAll(ratios, _ -> layered() / direct(Data.of(IN), Data.of(OUT)));
        // In the first half the JIT compiler is at work.
        Arrays.sort(ratios, ratios.length / 2, ratios.length);
        if (MPI.COMM_WORLD.Rank() == 0) {
            System.out.printf("median ratio %.3f%n", ratios[ratios.length * 3 / 4]);
        }
        MPI.Finalize();
    }

    private static double direct(Data in, Data out) {
        Communicator world = MPI.COMM_WORLD.link().ranks;
        long begun = System.nanoTime();
        for (int call = 0; call < CALLS; call++) {
            world.allreduce(in, out, dev.tutti.Op.SUM);
        }
        return System.nanoTime() - begun;
    }

    private static double layered() {
        long begun = System.nanoTime();
        for (int call = 0; call < CALLS; call++) {
            MPI.COMM_WORLD.Allreduce(IN, 0, OUT, 0, 1, MPI.DOUBLE, MPI.SUM);
        }
        return System.nanoTime() - begun;
    }
}
