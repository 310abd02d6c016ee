package dev.tutti.base.algorithm.scan;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for scan and exscan. */
public final class Scans {
    private Scans() {}

    /** Returns those for scan, in the order of Open MPI's numbers. */
    public static List<Algorithm> inclusive() {
        return List.of(new LinearScan(), new RecursiveDoublingScan(Kind.SCAN));
    }

    /** Returns those for exscan, in the order of Open MPI's numbers. */
    public static List<Algorithm> exclusive() {
        return List.of(new LinearExscan(), new RecursiveDoublingScan(Kind.EXSCAN));
    }
}
