package dev.tutti.base.algorithm.reduce;

import dev.tutti.base.algorithm.Need;
import dev.tutti.base.pattern.Ring;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Algorithm;
import java.util.List;

/** The algorithms for reduce. */
public final class Reduces {
    private Reduces() {}

    /** Returns them in the order of Open MPI's numbers. */
    public static List<Algorithm> all() {
        return List.of(
                new LinearReduce(),
                new TreeReduce(
                        "chain",
                        "Segments flow up several chains.",
                        shape -> Tree.chains(
                                Ring.of(shape), shape.root(), shape.options().chainFanout()),
                        Need.COMMUTATIVE_OP),
                new TreeReduce(
                        "pipeline",
                        "Segments flow up one chain.",
                        shape -> Tree.chains(Ring.of(shape), shape.root(), 1),
                        Need.COMMUTATIVE_OP),
                new TreeReduce(
                        "binary",
                        "Segments flow up a binary tree.",
                        shape -> Tree.binary(Ring.of(shape), shape.root()),
                        Need.COMMUTATIVE_OP),
                new TreeReduce(
                        "binomial",
                        "A binomial tree; best when short.",
                        shape -> Tree.binomial(Ring.of(shape), shape.root()),
                        Need.COMMUTATIVE_OP),
                new TreeReduce(
                        "in-order_binary",
                        "A binary tree that keeps rank order.",
                        shape -> Tree.inOrder(Ring.of(shape), shape.root())),
                new RabenseifnerReduce(),
                new TreeReduce(
                        "knomial",
                        "A k-nomial tree.",
                        shape -> Tree.knomial(
                                Ring.of(shape), shape.root(), shape.options().radix()),
                        Need.COMMUTATIVE_OP));
    }
}
