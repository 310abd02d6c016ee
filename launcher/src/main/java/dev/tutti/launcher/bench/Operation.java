package dev.tutti.launcher.bench;

import java.util.Locale;

/** What can be timed, and the shape of its buffers. Rank 0 is the root. */
public enum Operation {
    PINGPONG,
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    /** Every other double of both buffers, described by a vector datatype. */
    ALLTOALL_STRIDED,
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

    int sendBlocks(int ranks) {
        return this == SCATTER || this == ALLTOALL || this == ALLTOALL_STRIDED ? ranks : 1;
    }

    int receiveBlocks(int ranks) {
        return this == GATHER || this == ALLGATHER || this == ALLTOALL || this == ALLTOALL_STRIDED ? ranks : 1;
    }

    int mostBlocks(int ranks) {
        return Math.max(sendBlocks(ranks), receiveBlocks(ranks));
    }

    boolean isCollective() {
        return !isPairwise();
    }

    int stride() {
        return this == ALLTOALL_STRIDED ? 2 : 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
