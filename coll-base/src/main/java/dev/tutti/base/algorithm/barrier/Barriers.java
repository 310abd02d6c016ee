package dev.tutti.base.algorithm.barrier;

import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for barrier. */
public final class Barriers {
    private Barriers() {}

    /** Returns those for barrier, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearBarrier(),
                new DoubleRingBarrier(),
                new RecursiveDoublingBarrier(),
                new BruckBarrier(),
                new TwoRankBarrier(),
                new TreeBarrier());
    }
}
