package dev.tutti.base.algorithm.gather;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for gather and gatherv. */
public final class Gathers {
    private Gathers() {}

    /** Returns those for gather, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(new LinearGather(Kind.GATHER), new BinomialGather(), new SynchronizedGather());
    }

    /** Returns those for gatherv. */
    public static List<Algorithm> varying() {
        return List.of(new LinearGather(Kind.GATHERV));
    }
}
