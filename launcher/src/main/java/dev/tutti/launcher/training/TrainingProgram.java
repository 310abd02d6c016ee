package dev.tutti.launcher.training;

import dev.tutti.Blocks;
import dev.tutti.Codec;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.SendMode;
import dev.tutti.Tutti;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Makes each common call, so that the start-up cache knows the classes and methods that a program's first calls need. */
final class TrainingProgram {
    /** Elements in a rank's block. The second is past every eager limit, and gets the algorithms for long data. */
    private static final List<Integer> COUNTS = List.of(1, 34_000);

    private static final int SHORT = 100;

    /** Enough for the JVM, with the training job's low thresholds, to compile the methods of a call. */
    private static final int ROUNDS = 40;

    private static final List<IntFunction<Data>> ARRAYS = List.of(
            count -> Data.of(new double[count]),
            count -> Data.of(new float[count]),
            count -> Data.of(new int[count]),
            count -> Data.of(new long[count]));

    /**
     * Its text is linked as a program's concatenation of strings is. Tutti's own is compiled inline, and links nothing.
     */
    private record Result(String name, int rank, long count, float error, double seconds) {}

    private TrainingProgram() {}

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            train(job.world());
            repeatShortCalls(job.world());
            System.out.printf("%s %d %.3f%n", new Result("training", 0, 1, 0.5f, 0.25), 1, 0.5);
        }
        Tutti.builder().set("transport", "tcp").execute(2, TrainingProgram::repeatShortCalls);
        // One JVM is recorded. With threads as ranks it plays every role, in a group whose size is no power of two.
        for (String transport : List.of("", "tcp")) {
            Tutti.builder().set("transport", transport).run(3, world -> {
                train(world);
                return null;
            });
        }
    }

    private static void train(Communicator world) {
        reduceScalars(world);
        for (int count : COUNTS) {
            exchange(world, Data.of(new byte[count]), Data.of(new byte[count]));
            for (IntFunction<Data> array : ARRAYS) {
                exchange(world, array.apply(count), array.apply(count));
                for (Op op : count == 1 ? List.of(Op.SUM, Op.MAX, Op.MIN) : List.of(Op.SUM)) {
                    world.allreduce(array.apply(count), op);
                }
            }
            for (Collective call : collectives(world.size(), count)) {
                runInEachForm(world, call);
            }
        }
        try (Communicator copy = world.dup();
                Communicator half = world.split(world.rank() % 2, 0)) {
            copy.barrier();
            half.barrier();
        }
    }

    /** Makes short calls until the JVM has compiled their way. */
    private static void repeatShortCalls(Communicator world) {
        Datatype column = Datatype.vector(SHORT, 1, 2, Datatype.DOUBLE);
        double[] matrix = new double[2 * SHORT];
        try (Communicator ring = world.cartesian(new int[] {world.size()}, new boolean[] {true});
                PersistentRequest send =
                        world.persistentSend(Data.of(new int[1]), 1 - world.rank(), 1, SendMode.STANDARD);
                PersistentRequest receive = world.persistentRecv(Data.of(new int[1]), 1 - world.rank(), 1)) {
            for (int round = 0; round < ROUNDS; round++) {
                Request.awaitAll(receive.start(), send.start());
                ring.neighborAlltoall(Data.of(new int[2]), Data.of(new int[2]));
                exchange(
                        world,
                        Data.of(matrix).as(1, column),
                        Data.of(matrix, 1, 1).as(1, column));
                exchange(world, direct(), direct());
                makeShortCalls(world);
                moveRecords(world);
            }
        }
    }

    private static void moveRecords(Communicator world) {
        Codec<Result> codec = Codec.record(Result.class);
        Result result = new Result("training", 1 - world.rank(), 1, 0.5f, 0.25);
        var _ = world.shuffle(codec, List.of(result, result, result), Result::rank);
        var _ = world.exchange(codec, Map.of(result.rank(), result));
    }

    private static Data direct() {
        return Data.of(ByteBuffer.allocateDirect(Double.BYTES * SHORT)
                .order(ByteOrder.nativeOrder())
                .asDoubleBuffer());
    }

    private static void makeShortCalls(Communicator world) {
        reduceScalars(world);
        for (IntFunction<Data> array : ARRAYS) {
            exchange(world, array.apply(SHORT), array.apply(SHORT));
            world.allreduce(array.apply(SHORT), Op.MAX);
        }
        for (Collective call : collectives(world.size(), SHORT)) {
            runInEachForm(world, call);
        }
    }

    private static void reduceScalars(Communicator world) {
        var _ = world.allreduce(1, Op.SUM);
        var _ = world.allreduce(1L, Op.SUM);
        var _ = world.allreduce(1.0, Op.SUM);
    }

    private static void exchange(Communicator world, Data send, Data receive) {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        Request.awaitAll(world.irecv(receive, previous, 0), world.isend(send, next, 0));
        world.sendrecv(send, next, 0, receive, previous, 0);
        if (world.rank() == 0) {
            world.send(send, 1, 0);
        } else if (world.rank() == 1) {
            world.recv(receive, 0, 0);
        }
    }

    private static List<Collective> collectives(int ranks, int count) {
        Data block = Data.of(new double[count]);
        Data result = Data.of(new double[count]);
        Data send = Data.of(new double[ranks * count]);
        Data receive = Data.of(new double[ranks * count]);
        int[] counts = new int[ranks];
        Arrays.fill(counts, count);
        return List.of(
                Collective.barrier(),
                Collective.bcast(block, 0),
                Collective.reduce(block, result, Op.SUM, 0),
                Collective.allreduce(block, Op.SUM),
                Collective.allreduce(block, result, Op.SUM),
                Collective.reduceScatter(Blocks.of(send, counts), result, Op.SUM),
                Collective.reduceScatterBlock(send, result, Op.SUM),
                Collective.scan(block, result, Op.SUM),
                Collective.exscan(block, result, Op.SUM),
                Collective.gather(block, receive, 0),
                Collective.gatherv(block, Blocks.of(receive, counts), 0),
                Collective.scatter(send, result, 0),
                Collective.scatterv(Blocks.of(send, counts), result, 0),
                Collective.allgather(block, receive),
                Collective.allgatherv(block, Blocks.of(receive, counts)),
                Collective.alltoall(send, receive),
                Collective.alltoallv(Blocks.of(send, counts), Blocks.of(receive, counts)));
    }

    private static void runInEachForm(Communicator world, Collective call) {
        world.run(call);
        world.start(call).await();
        try (PersistentRequest prepared = world.persistent(call)) {
            prepared.start().await();
        }
    }
}
