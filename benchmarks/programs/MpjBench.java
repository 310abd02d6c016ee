import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;

/** {@code bench.c --turns} for MPJ Express: the same buffers, method and checks. */
public final class MpjBench {
    private static final int BATCHES = 16;
    private static final int WAKING = 4;
    private static final double UNTOUCHED = -1;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.Rank();
    private final int size = world.Size();
    private String operation = "";
    private int count;
    private int rewrites;
    private double[] input = {};
    private double[] output = {};

    public static void main(String[] arguments) throws IOException {
        String[] own = MPI.Init(arguments);
        new MpjBench().takeTurns(Path.of(own[0]));
        MPI.Finalize();
    }

    private void takeTurns(Path pipes) throws IOException {
        try (BufferedReader orders = Files.newBufferedReader(pipes.resolve(Integer.toString(rank)))) {
            answer(0);
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                String[] words = line.split(" ");
                double limit = Long.parseLong(words[3]) * 1e6;
                double nanos = 0;
                switch (words[0]) {
                    case "prepare" -> {
                        prepare(words[1], Integer.parseInt(words[2]));
                        meanNanos(limit);
                    }
                    case "time" -> {
                        meanNanos(limit / WAKING);
                        nanos = meanNanos(limit);
                        nanos = operation.equals("pingpong") ? nanos : overRanks(nanos, MPI.SUM) / size;
                    }
                    default -> validate();
                }
                answer(nanos);
            }
        }
    }

    private void answer(double nanos) {
        world.Barrier();
        if (rank == 0) {
            System.out.println("done " + nanos);
        }
    }

    private void prepare(String name, int bytes) {
        operation = name;
        count = bytes / Double.BYTES;
        input = new double[count * (name.equals("alltoall") ? size : 1)];
        output = new double[count * (name.equals("alltoall") || name.equals("allgather") ? size : 1)];
        validate();
    }

    private void call() {
        switch (operation) {
            case "pingpong" -> {
                if (rank == 0) {
                    world.Send(input, 0, count, MPI.DOUBLE, 1, 0);
                    world.Recv(output, 0, count, MPI.DOUBLE, 1, 0);
                } else if (rank == 1) {
                    world.Recv(output, 0, count, MPI.DOUBLE, 0, 0);
                    world.Send(input, 0, count, MPI.DOUBLE, 0, 0);
                }
            }
            case "barrier" -> world.Barrier();
            case "bcast" -> world.Bcast(rank == 0 ? input : output, 0, count, MPI.DOUBLE, 0);
            case "reduce" -> world.Reduce(input, 0, output, 0, count, MPI.DOUBLE, MPI.SUM, 0);
            case "allreduce" -> world.Allreduce(input, 0, output, 0, count, MPI.DOUBLE, MPI.SUM);
            case "allgather" -> world.Allgather(input, 0, count, MPI.DOUBLE, output, 0, count, MPI.DOUBLE);
            case "alltoall" -> world.Alltoall(input, 0, count, MPI.DOUBLE, output, 0, count, MPI.DOUBLE);
            default -> throw new IllegalArgumentException("the MPJ Express benchmark has no " + operation);
        }
    }

    private static double sent(int sender, int index) {
        return 1024 * (index % 65521) + sender;
    }

    private double expected(int index) {
        return switch (operation) {
            case "pingpong" -> rank < 2 ? sent(1 - rank, index) : UNTOUCHED;
            case "bcast" -> rank == 0 ? UNTOUCHED : sent(0, index);
            case "reduce", "allreduce" -> size * sent(0, index) + size * (size - 1) / 2.0;
            case "allgather" -> sent(index / count, index % count);
            default -> sent(index / count, rank * count + index % count);
        };
    }

    private void validate() {
        Arrays.setAll(input, index -> sent(rank, index));
        Arrays.fill(output, UNTOUCHED);
        call();
        // MPJ Express works in the receive buffer of every rank, which MPI allows.
        boolean defined = rank == 0 || !operation.equals("reduce");
        for (int i = 0; defined && i < output.length; i++) {
            if (output[i] != expected(i)) {
                System.err.println(operation + " of " + count + " doubles gave a wrong result");
                System.exit(1);
            }
        }
    }

    private long timeCalls(long calls) {
        boolean backToBack = operation.equals("barrier");
        long nanos = 0;
        for (long i = 0; i < calls; i++) {
            if (!backToBack) {
                Arrays.fill(input, ++rewrites);
                world.Barrier();
            }
            long start = System.nanoTime();
            call();
            nanos += System.nanoTime() - start;
            if (!backToBack) {
                world.Barrier();
            }
        }
        return nanos;
    }

    private double meanNanos(double limit) {
        long start = System.nanoTime();
        long calls = 0;
        long batch = 1;
        double nanos = 0;
        double elapsed = 0;
        do {
            world.Barrier();
            nanos += timeCalls(batch);
            calls += batch;
            double previous = elapsed;
            elapsed = overRanks(System.nanoTime() - start, MPI.MAX);
            if ((elapsed - previous) * BATCHES < limit) {
                batch *= 2;
            }
        } while (elapsed < limit);
        return nanos / calls;
    }

    private double overRanks(double value, Op op) {
        double[] result = {0};
        world.Allreduce(new double[] {value}, 0, result, 0, 1, MPI.DOUBLE, op);
        return result[0];
    }
}
