package dev.tutti.tools.cost;

import dev.tutti.Collective.Kind;
import dev.tutti.Datatype;
import dev.tutti.Grid;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.mca.text.Units;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A call to be explained or simulated, without a job. Its root is rank 0, its blocks are equal, and its neighbours are
 * those of a periodic grid of two dimensions.
 *
 * @param bytes the size of one block
 * @param primitive what the blocks hold
 */
public record ModelCall(Kind kind, int ranks, long bytes, Datatype primitive, boolean inPlace, boolean commutative) {
    /** Makes one of doubles, as in bench, where the size allows; else of the widest integers that it does. */
    public ModelCall(Kind kind, int ranks, long bytes, boolean inPlace, boolean commutative) {
        this(kind, ranks, bytes, widestIn(bytes), inPlace, commutative);
    }

    private static Datatype widestIn(long bytes) {
        return Stream.of(Datatype.DOUBLE, Datatype.INT, Datatype.SHORT)
                .filter(type -> bytes % type.size() == 0)
                .findFirst()
                .orElse(Datatype.BYTE);
    }

    /** Returns rank 0's shape. */
    public Shape shape() {
        Shape moved = Shape.of(kind, ranks, bytes).withInPlace(inPlace);
        boolean reduces = switch (kind) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN -> true;
            default -> false;
        };
        if (!reduces) {
            return moved;
        }
        Shape reduced = moved.withOp(primitive.size(), commutative);
        return bytes == 0 ? reduced : reduced.withPrimitive(primitive);
    }

    /** Returns each rank's shape. */
    public IntFunction<Shape> shapes(Options options) {
        Shape first = shape().withOptions(options);
        if (!hasNeighbors()) {
            return first::withRank;
        }
        int[] lengths = Grid.balance(ranks, 0, 0);
        return rank -> first.withRank(rank).withTopology(Grid.of(lengths, new boolean[] {true, true}, rank));
    }

    /** Returns words such as "bcast of 64KiB". */
    public String title() {
        String size = Units.formatBytes(bytes);
        return kind == Kind.BARRIER ? "barrier" : kind + " of " + size + (size.endsWith("B") ? "" : "B");
    }

    public boolean hasNeighbors() {
        return switch (kind) {
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                true;
            default -> false;
        };
    }
}
