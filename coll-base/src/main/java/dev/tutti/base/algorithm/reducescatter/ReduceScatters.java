package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for reduce_scatter and reduce_scatter_block. */
public final class ReduceScatters {
    private ReduceScatters() {}

    /** Returns those for reduce_scatter, in the order of Open MPI's numbers. */
    public static List<Algorithm> varying() {
        return List.of(
                new ReduceThenScatter(Kind.REDUCE_SCATTER, "non-overlapping"),
                new RecursiveHalving(Kind.REDUCE_SCATTER),
                new RingReduceScatter(),
                new ButterflyReduceScatter(Kind.REDUCE_SCATTER),
                new RecursiveDoubling(Kind.REDUCE_SCATTER),
                new PairwiseReduceScatter(Kind.REDUCE_SCATTER),
                new CirculantReduceScatter(Kind.REDUCE_SCATTER));
    }

    /** Returns those for reduce_scatter_block, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new ReduceThenScatter(Kind.REDUCE_SCATTER_BLOCK, "basic_linear"),
                new RecursiveDoubling(Kind.REDUCE_SCATTER_BLOCK),
                new RecursiveHalving(Kind.REDUCE_SCATTER_BLOCK),
                new ButterflyReduceScatter(Kind.REDUCE_SCATTER_BLOCK),
                new PairwiseReduceScatter(Kind.REDUCE_SCATTER_BLOCK),
                new CirculantReduceScatter(Kind.REDUCE_SCATTER_BLOCK));
    }
}
