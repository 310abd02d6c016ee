package dev.tutti.launcher.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One operation at one size: its buffers, its call, and the result that it must give. */
final class Workload implements Timed {
    private static final double UNTOUCHED = -1;
    private static final int PAGE = 4096;

    /** The same memory, as the library and as the check see it. */
    private record Buffer(Data data, MemorySegment doubles) {
        long length() {
            return doubles.byteSize() / Double.BYTES;
        }
    }

    private final Communicator world;
    private final Operation operation;
    private final int rank;
    private final int count;
    private final Buffer send;
    private final Buffer receive;
    private @Nullable PersistentRequest persistent;

    Workload(Communicator world, Operation operation, long bytes, Memory memory, Arena arena) {
        this.world = world;
        this.operation = operation;
        rank = world.rank();
        count = Math.toIntExact(bytes / Double.BYTES);
        send = allocate(operation.sendBlocks(world.size()), memory, arena);
        receive = allocate(operation.receiveBlocks(world.size()), memory, arena);
        for (long i = 0; i < send.length(); i++) {
            send.doubles.setAtIndex(JAVA_DOUBLE, i, sent(rank, i));
        }
    }

    @Override
    public Operation operation() {
        return operation;
    }

    /** From now on each call starts one persistent request, which the caller closes. */
    PersistentRequest persist() {
        persistent = world.persistent(collective());
        return persistent;
    }

    Collective collective() {
        return switch (operation) {
            case BARRIER -> Collective.barrier();
            case BCAST -> Collective.bcast(rank == 0 ? send.data : receive.data, 0);
            case REDUCE -> Collective.reduce(send.data, rank == 0 ? receive.data : null, Op.SUM, 0);
            case ALLREDUCE -> Collective.allreduce(send.data, receive.data, Op.SUM);
            case GATHER -> Collective.gather(send.data, rank == 0 ? receive.data : null, 0);
            case SCATTER -> Collective.scatter(rank == 0 ? send.data : null, receive.data, 0);
            case ALLGATHER -> Collective.allgather(send.data, receive.data);
            case ALLTOALL, ALLTOALL_STRIDED -> Collective.alltoall(send.data, receive.data);
            default -> throw new IllegalStateException(operation + " is not a collective");
        };
    }

    @Override
    public long time(long calls) {
        if (operation == Operation.PINGPONG || operation == Operation.BARRIER) {
            long start = System.nanoTime();
            for (long i = 0; i < calls; i++) {
                call();
            }
            return System.nanoTime() - start;
        }
        long nanos = 0;
        for (long i = 0; i < calls; i++) {
            nanos += timeOne();
        }
        return nanos;
    }

    /** A method of its own is compiled early and once, where the body of a long loop would wait for the loop. */
    @Override
    public long timeOne() {
        long start = System.nanoTime();
        call();
        long nanos = System.nanoTime() - start;
        world.barrier();
        return nanos;
    }

    /** Makes one call into a cleared buffer, and throws unless every double of it is right. */
    @Override
    public void validate() {
        for (long i = 0; i < receive.length(); i++) {
            receive.doubles.setAtIndex(JAVA_DOUBLE, i, UNTOUCHED);
        }
        call();
        for (long i = 0; i < receive.length(); i++) {
            double actual = receive.doubles.getAtIndex(JAVA_DOUBLE, i);
            if (actual != expected(i)) {
                throw new IllegalStateException("%s of %d bytes gave a wrong result: element %d is %s, not %s"
                        .formatted(operation, (long) count * Double.BYTES, i, actual, expected(i)));
            }
        }
    }

    @Override
    public void call() {
        if (persistent != null) {
            persistent.start().await();
            return;
        }
        switch (operation) {
            case PINGPONG -> {
                if (rank == 0) {
                    world.send(send.data, 1, 0);
                    world.recv(receive.data, 1, 0);
                } else if (rank == 1) {
                    world.recv(receive.data, 0, 0);
                    world.send(send.data, 0, 0);
                }
            }
            case BARRIER -> world.barrier();
            case BCAST -> world.bcast(rank == 0 ? send.data : receive.data, 0);
            case REDUCE -> world.reduce(send.data, rank == 0 ? receive.data : null, Op.SUM, 0);
            case ALLREDUCE -> world.allreduce(send.data, receive.data, Op.SUM);
            case GATHER -> world.gather(send.data, rank == 0 ? receive.data : null, 0);
            case SCATTER -> world.scatter(rank == 0 ? send.data : null, receive.data, 0);
            case ALLGATHER -> world.allgather(send.data, receive.data);
            case ALLTOALL, ALLTOALL_STRIDED -> world.alltoall(send.data, receive.data);
            default -> throw new IllegalStateException(operation + " needs a window");
        }
    }

    /** Whole numbers, so that sums are exact in any order. */
    private static double sent(long rank, long index) {
        return (double) (1024 * (index % 65521) + rank);
    }

    private double expected(long index) {
        long span = (long) count * operation.stride();
        long block = index / span;
        long within = index % span;
        int size = world.size();
        double sum = size * sent(0, index) + size * (size - 1) / 2.0;
        return switch (operation) {
            case PINGPONG -> rank < 2 ? sent(1 - rank, index) : UNTOUCHED;
            case BARRIER, PUT, GET, FETCH_AND_OP -> UNTOUCHED;
            case BCAST -> rank == 0 ? UNTOUCHED : sent(0, index);
            case REDUCE -> rank == 0 ? sum : UNTOUCHED;
            case ALLREDUCE -> sum;
            case GATHER -> rank == 0 ? sent(block, within) : UNTOUCHED;
            case SCATTER -> sent(0, rank * span + index);
            case ALLGATHER -> sent(block, within);
            case ALLTOALL, ALLTOALL_STRIDED ->
                within % operation.stride() == 0 ? sent(block, rank * span + within) : UNTOUCHED;
        };
    }

    private Buffer allocate(int blocks, Memory memory, Arena arena) {
        long span = (long) count * operation.stride();
        int length = Math.toIntExact(blocks * span);
        Buffer plain;
        if (memory == Memory.HEAP) {
            double[] array = new double[length];
            plain = new Buffer(Data.of(array), MemorySegment.ofArray(array));
        } else {
            MemorySegment segment = arena.allocate((long) length * Double.BYTES, PAGE);
            plain = new Buffer(Data.of(segment, Datatype.DOUBLE), segment);
        }
        if (operation.stride() == 1) {
            return plain;
        }
        Datatype vector = Datatype.vector(count, 1, operation.stride(), Datatype.DOUBLE);
        return new Buffer(plain.data.as(blocks, Datatype.resized(vector, 0, span * Double.BYTES)), plain.doubles);
    }
}
