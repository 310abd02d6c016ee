package dev.tutti.tools.bench;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import java.lang.foreign.Arena;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A collective or ping-pong at one size: its buffers, its call, and the result that it must give. */
final class CollectiveWorkload implements Workload {
    private static final long UNTOUCHED = -1;

    /** The same memory, as the library and as the benchmark see it. */
    private record Buffer(Data data, Blocks blocks, BenchBuffer values) {}

    private final Communicator world;
    private final BenchOperation operation;
    private final BenchData format;
    private final long elementBytes;
    private final int rank;
    private final int count;
    private final Buffer send;
    private final Buffer receive;
    private @Nullable PersistentRequest persistent;
    private int rewrites;

    CollectiveWorkload(Communicator world, BenchOperation operation, long bytes, BenchData format, Arena arena) {
        this.world = operation == BenchOperation.NEIGHBOR_ALLTOALL
                ? world.cartesian(new int[] {world.size()}, new boolean[1])
                : world;
        this.operation = operation;
        rank = world.rank();
        this.format = format;
        elementBytes = format.type().datatype().size();
        count = Math.toIntExact(bytes / elementBytes);
        send = allocate(operation.sendBlocks(world.size()), arena);
        receive = allocate(operation.receiveBlocks(world.size()), arena);
        if (operation.isPersistent()) {
            persist();
        }
    }

    @Override
    public BenchOperation operation() {
        return operation;
    }

    /** From now on each call starts one persistent request, which {@link #finish} closes. */
    void persist() {
        persistent = world.persistent(collective());
    }

    Collective collective() {
        return switch (operation.blocking()) {
            case BARRIER -> Collective.barrier();
            case BCAST -> Collective.bcast(rank == 0 ? send.data : receive.data, 0);
            case REDUCE -> Collective.reduce(send.data, rank == 0 ? receive.data : null, Op.SUM, 0);
            case ALLREDUCE -> Collective.allreduce(send.data, receive.data, Op.SUM);
            case GATHER -> Collective.gather(send.data, rank == 0 ? receive.data : null, 0);
            case SCATTER -> Collective.scatter(rank == 0 ? send.data : null, receive.data, 0);
            case ALLGATHER -> Collective.allgather(send.data, receive.data);
            case ALLTOALL, ALLTOALL_STRIDED -> Collective.alltoall(send.data, receive.data);
            case GATHERV -> Collective.gatherv(send.data, rank == 0 ? receive.blocks : null, 0);
            case SCATTERV -> Collective.scatterv(rank == 0 ? send.blocks : null, receive.data, 0);
            case ALLGATHERV -> Collective.allgatherv(send.data, receive.blocks);
            case ALLTOALLV -> Collective.alltoallv(send.blocks, receive.blocks);
            case REDUCE_SCATTER -> Collective.reduceScatter(send.blocks, receive.data, Op.SUM);
            case SCAN -> Collective.scan(send.data, receive.data, Op.SUM);
            case NEIGHBOR_ALLTOALL -> Collective.neighborAlltoall(send.data, receive.data);
            default -> throw new IllegalStateException(operation + " is not a collective");
        };
    }

    @Override
    public long time(long calls) {
        if (operation == BenchOperation.BARRIER) {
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
        // A peer could read an unchanged buffer from its own cache, which no program's data allow.
        send.values.fill(++rewrites);
        world.barrier();
        long start = System.nanoTime();
        call();
        long nanos = System.nanoTime() - start;
        world.barrier();
        return nanos;
    }

    /** Makes one call into a cleared buffer, and throws unless every element of it is right. */
    @Override
    public void validate() {
        for (long i = 0; i < send.values.length(); i++) {
            send.values.set(i, sent(rank, i));
        }
        receive.values.fill(UNTOUCHED);
        call();
        for (long i = 0; i < receive.values.length(); i++) {
            double actual = receive.values.get(i);
            double right = receive.values.wrapped(expected(i));
            if (Double.isNaN(actual) || Math.abs(actual - right) > format.tolerance() * Math.abs(right)) {
                throw new IllegalStateException(
                        operation + " of " + count * elementBytes + " bytes gave a wrong result:" + " element " + i
                                + " is " + actual + ", not " + right + ". For a lossy plugin, give --tolerance.");
            }
        }
    }

    @Override
    public void finish() {
        validate();
        if (persistent != null) {
            persistent.close();
        }
        if (operation == BenchOperation.NEIGHBOR_ALLTOALL) {
            world.close();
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
            case GATHERV -> world.gatherv(send.data, rank == 0 ? receive.blocks : null, 0);
            case SCATTERV -> world.scatterv(rank == 0 ? send.blocks : null, receive.data, 0);
            case ALLGATHERV -> world.allgatherv(send.data, receive.blocks);
            case ALLTOALLV -> world.alltoallv(send.blocks, receive.blocks);
            case REDUCE_SCATTER -> world.reduceScatter(send.blocks, receive.data, Op.SUM);
            case SCAN -> world.scan(send.data, receive.data, Op.SUM);
            case NEIGHBOR_ALLTOALL -> world.neighborAlltoall(send.data, receive.data);
            case IBCAST, IALLREDUCE -> world.start(collective()).await();
            case DUP -> world.dup().close();
            default -> throw new IllegalStateException(operation + " needs a window");
        }
    }

    /** Whole numbers, so that sums are exact in any order. Those of floats are small, and survive half precision. */
    private long sent(long rank, long index) {
        return (elementBytes == Long.BYTES ? 1024 * (index % 65521) : 3 * (index % 13)) + rank;
    }

    private long expected(long index) {
        long span = (long) count * operation.stride();
        long block = index / span;
        long within = index % span;
        int size = world.size();
        return switch (operation) {
            case PINGPONG -> rank < 2 ? sent(1 - rank, index) : UNTOUCHED;
            case BARRIER, DUP, PUT, GET, FETCH_AND_OP -> UNTOUCHED;
            case BCAST, IBCAST, PERSISTENT_BCAST -> rank == 0 ? UNTOUCHED : sent(0, index);
            case REDUCE -> rank == 0 ? sum(size, index) : UNTOUCHED;
            case ALLREDUCE, IALLREDUCE, PERSISTENT_ALLREDUCE -> sum(size, index);
            case REDUCE_SCATTER -> sum(size, rank * span + index);
            case SCAN -> sum(rank + 1, index);
            case GATHER, GATHERV -> rank == 0 ? sent(block, within) : UNTOUCHED;
            case SCATTER, SCATTERV -> sent(0, rank * span + index);
            case ALLGATHER, ALLGATHERV -> sent(block, within);
            case ALLTOALL, ALLTOALLV, ALLTOALL_STRIDED ->
                within % operation.stride() == 0 ? sent(block, rank * span + within) : UNTOUCHED;
            case NEIGHBOR_ALLTOALL -> {
                long neighbor = rank + 2 * block - 1;
                yield neighbor < 0 || neighbor == size ? UNTOUCHED : sent(neighbor, (1 - block) * span + within);
            }
        };
    }

    /** Returns the sum of what the first so many ranks sent. */
    private long sum(int ranks, long index) {
        return ranks * sent(0, index) + ranks * (ranks - 1L) / 2;
    }

    private Buffer allocate(int blocks, Arena arena) {
        long span = (long) count * operation.stride();
        BenchBuffer values = new BenchBuffer(format.type(), Math.toIntExact(blocks * span), format.memory(), arena);
        Data data = values.data();
        if (operation.stride() > 1) {
            Datatype element = format.type().datatype();
            Datatype vector = Datatype.vector(count, 1, operation.stride(), element);
            data = data.as(blocks, Datatype.resized(vector, 0, span * element.size()));
        }
        long[] counts = new long[blocks];
        Arrays.fill(counts, data.count() / blocks);
        return new Buffer(data, Blocks.of(data, counts), values);
    }
}
