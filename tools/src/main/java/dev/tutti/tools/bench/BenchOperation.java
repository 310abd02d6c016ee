package dev.tutti.tools.bench;

import java.util.Locale;

/** What can be timed, and the shape of its buffers. Rank 0 is the root. */
public enum BenchOperation {
    PINGPONG,
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    /** Every other element of both buffers, described by a vector datatype. */
    ALLTOALL_STRIDED,
    /** The blocks of the v collectives and of a reduce-scatter are all of one size. */
    GATHERV,
    SCATTERV,
    ALLGATHERV,
    ALLTOALLV,
    REDUCE_SCATTER,
    SCAN,
    /** A block to and from each neighbour, on a line of ranks. */
    NEIGHBOR_ALLTOALL,
    /** Each of these four is started, and awaited at once. */
    IBCAST,
    IALLREDUCE,
    PERSISTENT_BCAST,
    PERSISTENT_ALLREDUCE,
    /** Duplicates the communicator, and closes the duplicate. */
    DUP,
    PUT,
    GET,
    FETCH_AND_OP;

    boolean isOneSided() {
        return this == PUT || this == GET || this == FETCH_AND_OP;
    }

    /** Returns whether only ranks 0 and 1 take part, and rank 0's time is the figure. */
    boolean isPairwise() {
        return this == PINGPONG || isOneSided();
    }

    /** Returns the operation of which this is the non-blocking or the persistent form, or else itself. */
    BenchOperation blocking() {
        return switch (this) {
            case IBCAST, PERSISTENT_BCAST -> BCAST;
            case IALLREDUCE, PERSISTENT_ALLREDUCE -> ALLREDUCE;
            default -> this;
        };
    }

    boolean isPersistent() {
        return this == PERSISTENT_BCAST || this == PERSISTENT_ALLREDUCE;
    }

    /** Returns whether {@code tutti tune} can choose its algorithm. */
    public boolean isTunable() {
        return switch (this) {
            case BARRIER, BCAST, REDUCE, ALLREDUCE, GATHER, SCATTER, ALLGATHER, ALLTOALL -> true;
            default -> false;
        };
    }

    int sendBlocks(int ranks) {
        return switch (this) {
            case SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, ALLTOALL_STRIDED, REDUCE_SCATTER -> ranks;
            case NEIGHBOR_ALLTOALL -> 2;
            default -> 1;
        };
    }

    int receiveBlocks(int ranks) {
        return switch (this) {
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALL_STRIDED -> ranks;
            case NEIGHBOR_ALLTOALL -> 2;
            default -> 1;
        };
    }

    int mostBlocks(int ranks) {
        return Math.max(sendBlocks(ranks), receiveBlocks(ranks));
    }

    boolean isBlockingCollective() {
        return !isPairwise() && this != DUP && this == blocking();
    }

    int stride() {
        return this == ALLTOALL_STRIDED ? 2 : 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
