package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for allgather and allgatherv. */
public final class Allgathers {
    private Allgathers() {}

    /** Returns those for allgather, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearAllgather(Kind.ALLGATHER, "linear"),
                BruckAllgather.doubling(Kind.ALLGATHER),
                new RecursiveDoublingAllgather(Kind.ALLGATHER),
                new RingAllgather(Kind.ALLGATHER),
                new NeighborExchangeAllgather(Kind.ALLGATHER),
                new TwoRankAllgather(Kind.ALLGATHER),
                new SparbitAllgather(Kind.ALLGATHER),
                new DirectAllgather(Kind.ALLGATHER),
                BruckAllgather.withFanout(),
                new CirculantAllgather(Kind.ALLGATHER));
    }

    /** Returns those for allgatherv, in the order of Open MPI's numbers. */
    public static List<Algorithm> varying() {
        return List.of(
                new LinearAllgather(Kind.ALLGATHERV, "default"),
                BruckAllgather.doubling(Kind.ALLGATHERV),
                new RingAllgather(Kind.ALLGATHERV),
                new NeighborExchangeAllgather(Kind.ALLGATHERV),
                new TwoRankAllgather(Kind.ALLGATHERV),
                new SparbitAllgather(Kind.ALLGATHERV),
                new RecursiveDoublingAllgather(Kind.ALLGATHERV),
                new CirculantAllgather(Kind.ALLGATHERV));
    }
}
