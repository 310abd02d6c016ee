package dev.tutti.base.algorithm.scatter;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for scatter and scatterv. */
public final class Scatters {
    private Scatters() {}

    /** Returns those for scatter, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(new LinearScatter(Kind.SCATTER), new BinomialScatter(), new ThrottledScatter());
    }

    /** Returns those for scatterv. */
    public static List<Algorithm> varying() {
        return List.of(new LinearScatter(Kind.SCATTERV));
    }
}
