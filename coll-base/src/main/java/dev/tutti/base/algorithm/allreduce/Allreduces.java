package dev.tutti.base.algorithm.allreduce;

import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for allreduce. */
public final class Allreduces {
    private Allreduces() {}

    /** Returns those for allreduce, in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearAllreduce(),
                new NonoverlappingAllreduce(),
                new RecursiveDoublingAllreduce(),
                RingAllreduce.whole(),
                RingAllreduce.segmented(),
                new RabenseifnerAllreduce(),
                new AllgatherReduce(),
                new CirculantAllreduce(),
                new RecursiveMultiplyingAllreduce());
    }
}
