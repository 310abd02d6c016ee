package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for reduce_scatter and reduce_scatter_block. */
public final class ReduceScatters {
    private ReduceScatters() {}

    /** Returns those for reduce_scatter, in the order of Open MPI's numbers. */
    public static List<Algorithm> varying() {
        return List.of(new ReduceThenScatter(Kind.REDUCE_SCATTER, "non-overlapping"));
    }

    /** Returns those for reduce_scatter_block, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(new ReduceThenScatter(Kind.REDUCE_SCATTER_BLOCK, "basic_linear"));
    }
}
