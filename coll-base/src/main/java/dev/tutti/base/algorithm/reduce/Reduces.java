package dev.tutti.base.algorithm.reduce;

import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for reduce. */
public final class Reduces {
    private Reduces() {}

    /** Returns those for reduce, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(new LinearReduce());
    }
}
