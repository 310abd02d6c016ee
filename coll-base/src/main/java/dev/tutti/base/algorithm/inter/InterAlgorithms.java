package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.EnumSet;
import java.util.Set;

/** The algorithm for each collective that an intercommunicator has. */
public final class InterAlgorithms {
    private InterAlgorithms() {}

    public static Set<Kind> kinds() {
        return EnumSet.range(Kind.BARRIER, Kind.REDUCE_SCATTER_BLOCK);
    }

    public static Algorithm of(Kind kind) {
        return switch (kind) {
            case BARRIER -> new InterBarrier();
            case BCAST -> new InterBcast();
            case GATHER, GATHERV, SCATTER, SCATTERV -> new InterGatherScatter(kind);
            case ALLGATHER, ALLGATHERV -> new InterAllgather(kind);
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> new InterAlltoall(kind);
            case REDUCE -> new InterReduce();
            case ALLREDUCE -> new InterAllreduce();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> new InterReduceScatter(kind);
            default -> throw new IllegalArgumentException("An intercommunicator has no " + kind + ".");
        };
    }
}
