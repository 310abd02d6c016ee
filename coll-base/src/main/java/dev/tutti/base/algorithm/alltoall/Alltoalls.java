package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for alltoall, alltoallv and alltoallw. */
public final class Alltoalls {
    private Alltoalls() {}

    /** Returns those for alltoall, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearAlltoall(Kind.ALLTOALL, "linear"),
                new PairwiseAlltoall(Kind.ALLTOALL),
                new BruckAlltoall(),
                new ThrottledAlltoall(),
                new TwoRankAlltoall(),
                new XorAlltoall(Kind.ALLTOALL));
    }

    /** Returns those for alltoallv, in the order of Open MPI's numbers. */
    public static List<Algorithm> varying() {
        return List.of(
                new LinearAlltoall(Kind.ALLTOALLV, "basic_linear"),
                new PairwiseAlltoall(Kind.ALLTOALLV),
                new XorAlltoall(Kind.ALLTOALLV));
    }

    /** Returns those for alltoallw. */
    public static List<Algorithm> typed() {
        return List.of(new LinearAlltoall(Kind.ALLTOALLW, "basic_linear"));
    }
}
