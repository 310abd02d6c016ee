package dev.tutti.coll.tuned.rules;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Shape;

/** What "message size" means in a rule, which in Open MPI's files differs by collective. Each is equal on all ranks. */
public enum MessageSize {
    BUFFER("the buffer"),
    BLOCK("one block"),
    MEAN_BLOCK("the mean block"),
    ALL_BLOCKS("block x ranks"),
    ELEMENT_PER_RANK("element size x ranks"),
    UNUSED("no size");

    private final String meaning;

    MessageSize(String meaning) {
        this.meaning = meaning;
    }

    /** Returns its meaning in a rules file. */
    public static MessageSize inFiles(Kind kind) {
        return switch (kind) {
            case BCAST, REDUCE, ALLREDUCE, REDUCE_SCATTER -> BUFFER;
            case ALLGATHER, ALLTOALL, GATHER, SCATTER, REDUCE_SCATTER_BLOCK -> ALL_BLOCKS;
            case ALLGATHERV -> MEAN_BLOCK;
            case SCAN, EXSCAN -> ELEMENT_PER_RANK;
            default -> UNUSED;
        };
    }

    /** Returns its meaning in Open MPI's fixed thresholds. */
    public static MessageSize inThresholds(Kind kind) {
        MessageSize inFiles = inFiles(kind);
        return inFiles == ALL_BLOCKS ? BLOCK : inFiles;
    }

    public long of(Shape shape) {
        return switch (this) {
            case BUFFER, BLOCK, MEAN_BLOCK -> shape.bytes();
            case ALL_BLOCKS ->
                shape.bytes() > Long.MAX_VALUE / shape.size() ? Long.MAX_VALUE : shape.bytes() * shape.size();
            case ELEMENT_PER_RANK -> shape.unit() * shape.size();
            case UNUSED -> 0;
        };
    }

    @Override
    public String toString() {
        return meaning;
    }
}
