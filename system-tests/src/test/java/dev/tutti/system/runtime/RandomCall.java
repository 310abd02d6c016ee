package dev.tutti.system.runtime;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.coll.Form;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One collective of a {@link RandomProgram}, and a model of its result. Neighbourhood collectives are for a ring.
 *
 * @param team the index of its communicator
 * @param count the elements in a block; where blocks vary, in the shortest
 * @param salt makes its values differ from those of every other call
 */
record RandomCall(int team, Kind kind, Form form, int root, int count, Op op, Class<?> primitive, int salt) {
    /** One rank's call, and whether its buffer holds the model's result. */
    record Prepared(Collective collective, BooleanSupplier isRight) {}

    boolean isRooted() {
        return List.of(Kind.BCAST, Kind.GATHER, Kind.GATHERV, Kind.SCATTER, Kind.SCATTERV, Kind.REDUCE)
                .contains(kind);
    }

    boolean reduces() {
        return kind.compareTo(Kind.REDUCE) >= 0 && kind.compareTo(Kind.EXSCAN) <= 0;
    }

    Prepared prepare(int rank, int size) {
        List<Integer> peers = kind.compareTo(Kind.NEIGHBOR_ALLGATHER) >= 0
                ? List.of((rank + size - 1) % size, (rank + 1) % size)
                : IntStream.range(0, size).boxed().toList();
        List<int[]> sent =
                sendsToEach() ? peers.stream().map(peer -> block(rank, peer)).toList() : List.of(block(rank, rank));
        List<int[]> expected = expected(rank, size, peers);
        Object input = array(sent);
        Object output = kind == Kind.BCAST && rank == root
                ? input
                : Array.newInstance(primitive, Array.getLength(array(expected)));
        boolean hasResult = switch (kind) {
            case BARRIER -> false;
            case GATHER, GATHERV, REDUCE -> rank == root;
            case EXSCAN -> rank > 0;
            default -> true;
        };
        return new Prepared(
                collective(data(input), lengths(sent), data(output), lengths(expected)),
                () -> !hasResult || Arrays.deepEquals(new Object[] {output}, new Object[] {array(expected)}));
    }

    private Collective collective(Data in, int[] sent, Data out, int[] received) {
        Blocks ins = Blocks.of(in, sent);
        Blocks outs = Blocks.of(out, received);
        return switch (kind) {
            case BARRIER -> Collective.barrier();
            case BCAST -> Collective.bcast(out, root);
            case GATHER -> Collective.gather(in, out, root);
            case GATHERV -> Collective.gatherv(in, outs, root);
            case SCATTER -> Collective.scatter(in, out, root);
            case SCATTERV -> Collective.scatterv(ins, out, root);
            case ALLGATHER -> Collective.allgather(in, out);
            case ALLGATHERV -> Collective.allgatherv(in, outs);
            case ALLTOALL -> Collective.alltoall(in, out);
            case ALLTOALLV -> Collective.alltoallv(ins, outs);
            case ALLTOALLW -> Collective.alltoallw(ins, outs);
            case REDUCE -> Collective.reduce(in, out, op, root);
            case ALLREDUCE -> Collective.allreduce(in, out, op);
            case REDUCE_SCATTER -> Collective.reduceScatter(in, out, sent, op);
            case REDUCE_SCATTER_BLOCK -> Collective.reduceScatterBlock(in, out, op);
            case SCAN -> Collective.scan(in, out, op);
            case EXSCAN -> Collective.exscan(in, out, op);
            case NEIGHBOR_ALLGATHER -> Collective.neighborAllgather(in, out);
            case NEIGHBOR_ALLGATHERV -> Collective.neighborAllgatherv(in, outs);
            case NEIGHBOR_ALLTOALL -> Collective.neighborAlltoall(in, out);
            case NEIGHBOR_ALLTOALLV -> Collective.neighborAlltoallv(ins, outs);
            case NEIGHBOR_ALLTOALLW -> Collective.neighborAlltoallw(ins, outs);
        };
    }

    private List<int[]> expected(int rank, int size, List<Integer> peers) {
        IntFunction<List<int[]>> reduction = ranks -> List.of(IntStream.range(0, ranks)
                .mapToObj(from -> block(from, rank))
                .reduce(this::combine)
                .orElseGet(() -> new int[count]));
        return switch (kind) {
            case BCAST, SCATTER, SCATTERV -> List.of(block(root, rank));
            case SCAN -> reduction.apply(rank + 1);
            case EXSCAN -> reduction.apply(rank);
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduction.apply(size);
            default -> peers.stream().map(peer -> block(peer, rank)).toList();
        };
    }

    private boolean sendsToEach() {
        return kind.name().contains("SCATTER") || kind.name().contains("ALLTOALL");
    }

    /** The values are small, so that every primitive holds their sums exactly. */
    private int[] block(int from, int to) {
        int target = sendsToEach() ? to : 0;
        int more = switch (kind) {
            case GATHERV, ALLGATHERV, NEIGHBOR_ALLGATHERV -> from;
            case SCATTERV, REDUCE_SCATTER -> to;
            case ALLTOALLV, ALLTOALLW, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW -> from + 2 * to;
            default -> 0;
        };
        return IntStream.range(0, count + more % 3)
                .map(i -> 1 + (salt + 7919 * from + 613 * target + 31 * i) % 10_007)
                .toArray();
    }

    private int[] combine(int[] left, int[] right) {
        return IntStream.range(0, left.length)
                .map(i -> op.equals(Op.SUM)
                        ? left[i] + right[i]
                        : op.equals(Op.MAX) ? Math.max(left[i], right[i]) : Math.min(left[i], right[i]))
                .toArray();
    }

    private Object array(List<int[]> blocks) {
        int[] values = blocks.stream().flatMapToInt(IntStream::of).toArray();
        Object array = Array.newInstance(primitive, values.length);
        for (int i = 0; i < values.length; i++) {
            Array.setInt(array, i, values[i]);
        }
        return array;
    }

    private static int[] lengths(List<int[]> blocks) {
        return blocks.stream().mapToInt(block -> block.length).toArray();
    }

    private static Data data(Object array) {
        return switch (array) {
            case int[] ints -> Data.of(ints);
            case long[] longs -> Data.of(longs);
            case float[] floats -> Data.of(floats);
            default -> Data.of((double[]) array);
        };
    }
}
