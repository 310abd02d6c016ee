import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Four of {@link Whole}'s programs through Open MPI's Java API, whose non-blocking calls take only direct buffers. */
final class MpiWhole {
    private static final double[] SUM = new double[1];

    private MpiWhole() {}

    public static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int steps = Integer.parseInt(arguments[1]);
        long start = System.nanoTime();
        double answer = switch (arguments[0]) {
            case "calls" -> calls(world, steps);
            case "solver" -> solver(world, steps);
            case "buckets" -> buckets(world, steps);
            case "training" -> training(world, steps);
            default -> throw new IllegalArgumentException("There is no program " + arguments[0] + ".");
        };
        double seconds = (System.nanoTime() - start) / 1e9;
        if (world.getRank() == 0) {
            System.out.println("answer " + answer + " seconds " + seconds);
        }
        MPI.Finalize();
    }

    private static double sum(Intracomm world, double value) throws MPIException {
        SUM[0] = value;
        world.allReduce(SUM, 1, MPI.DOUBLE, MPI.SUM);
        return SUM[0];
    }

    private static double calls(Intracomm world, int calls) throws MPIException {
        double total = 0;
        for (int i = 0; i < calls; i++) {
            total += sum(world, 1);
        }
        return total;
    }

    private static double solver(Intracomm world, int steps) throws MPIException {
        int side = Solver.SIDE;
        int up = world.getRank() > 0 ? world.getRank() - 1 : MPI.PROC_NULL;
        int down = world.getRank() + 1 < world.getSize() ? world.getRank() + 1 : MPI.PROC_NULL;
        double[] x = new double[Solver.CELLS];
        double[] r = new double[Solver.CELLS];
        double[] p = new double[Solver.CELLS];
        double[] q = new double[Solver.CELLS];
        DoubleBuffer upperHalo = MPI.newDoubleBuffer(side);
        DoubleBuffer lowerHalo = MPI.newDoubleBuffer(side);
        DoubleBuffer firstRow = MPI.newDoubleBuffer(side);
        DoubleBuffer lastRow = MPI.newDoubleBuffer(side);
        double rr = 0;
        for (int step = 0; step < steps; step++) {
            if (step % Solver.RESTART == 0) {
                rr = sum(world, Solver.begin(x, r, p));
            }
            firstRow.put(0, p, Solver.FIRST_ROW, side);
            lastRow.put(0, p, Solver.LAST_ROW, side);
            Request.waitAll(new Request[] {
                world.iRecv(upperHalo, side, MPI.DOUBLE, up, 0),
                world.iRecv(lowerHalo, side, MPI.DOUBLE, down, 0),
                world.iSend(firstRow, side, MPI.DOUBLE, up, 0),
                world.iSend(lastRow, side, MPI.DOUBLE, down, 0)
            });
            upperHalo.get(0, p, Solver.UPPER_HALO, side);
            lowerHalo.get(0, p, Solver.LOWER_HALO, side);
            double alpha = rr / sum(world, Solver.apply(p, q));
            double next = sum(world, Solver.advance(x, r, p, q, alpha));
            Solver.turn(p, r, next / rr);
            rr = next;
        }
        return x[Solver.MIDDLE];
    }

    private static double buckets(Intracomm world, int rounds) throws MPIException {
        int size = world.getSize();
        long[] keys = new long[Buckets.KEYS];
        long[] sorted = new long[Buckets.KEYS];
        long[] got = new long[Buckets.KEYS * size];
        long[] most = new long[1];
        int[] sent = new int[size];
        int[] received = new int[size];
        int[] from = new int[size];
        int[] to = new int[size];
        long state = world.getRank() + 1;
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            state = Buckets.deal(state, keys, sorted, sent, from);
            world.allToAll(sent, 1, MPI.INT, received, 1, MPI.INT);
            Buckets.offsets(sent, from);
            Buckets.offsets(received, to);
            world.allToAllv(sorted, sent, from, MPI.LONG, got, received, to, MPI.LONG);
            most[0] = got[0] & 1023;
            world.allReduce(most, 1, MPI.LONG, MPI.MAX);
            total += most[0];
        }
        return total;
    }

    private static double training(Intracomm world, int steps) throws MPIException {
        float[][] weights = new float[Training.LAYERS][];
        FloatBuffer[] gradients = new FloatBuffer[Training.LAYERS];
        for (int layer = 0; layer < Training.LAYERS; layer++) {
            weights[layer] = new float[Training.length(layer)];
            gradients[layer] = MPI.newFloatBuffer(Training.length(layer));
        }
        // Loops over a buffer's elements are slower than these over an array, even with the copies.
        float[] gradient = new float[Training.length(0)];
        Request[] pending = new Request[Training.LAYERS];
        for (int step = 0; step < steps; step++) {
            for (int layer = 0; layer < Training.LAYERS; layer++) {
                Training.gradient(weights[layer], gradient, world.getRank());
                gradients[layer].put(0, gradient, 0, weights[layer].length);
                pending[layer] = world.iAllReduce(gradients[layer], weights[layer].length, MPI.FLOAT, MPI.SUM);
            }
            Request.waitAll(pending);
            for (int layer = 0; layer < Training.LAYERS; layer++) {
                gradients[layer].get(0, gradient, 0, weights[layer].length);
                Training.descend(weights[layer], gradient);
            }
        }
        return weights[0][7];
    }
}
