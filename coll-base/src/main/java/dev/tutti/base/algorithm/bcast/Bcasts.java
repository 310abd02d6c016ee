package dev.tutti.base.algorithm.bcast;

import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for bcast. */
public final class Bcasts {
    private Bcasts() {}

    /** Returns those for bcast, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearBcast(),
                new ChainBcast(),
                new PipelineBcast(),
                new SplitBinaryTreeBcast(),
                new BinaryTreeBcast(),
                new BinomialBcast(),
                new KnomialBcast(),
                new ScatterAllgatherBcast(),
                new ScatterRingBcast());
    }
}
