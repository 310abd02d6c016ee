package dev.tutti.base.algorithm.reduce;

import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import java.util.List;
import java.util.Set;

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
                        Set.of(Options.Key.SEGMENT_SIZE, Options.Key.CHAIN_FANOUT),
                        shape -> Tree.chains(
                                RankRing.of(shape),
                                shape.root(),
                                shape.options().chainFanout()),
                        Requirement.COMMUTATIVE_OP),
                new TreeReduce(
                        "pipeline",
                        "Segments flow up one chain.",
                        shape -> Tree.chains(RankRing.of(shape), shape.root(), 1),
                        Requirement.COMMUTATIVE_OP),
                new TreeReduce(
                        "binary",
                        "Segments flow up a binary tree.",
                        shape -> Tree.binary(RankRing.of(shape), shape.root()),
                        Requirement.COMMUTATIVE_OP),
                new TreeReduce(
                        "binomial",
                        "A binomial tree; best when short.",
                        shape -> Tree.binomial(RankRing.of(shape), shape.root()),
                        Requirement.COMMUTATIVE_OP),
                new TreeReduce(
                        "in-order_binary",
                        "A binary tree that keeps rank order.",
                        shape -> Tree.inOrder(RankRing.of(shape), shape.root())),
                new RabenseifnerReduce(),
                new TreeReduce(
                        "knomial",
                        "A k-nomial tree.",
                        Set.of(Options.Key.SEGMENT_SIZE, Options.Key.RADIX),
                        shape -> Tree.knomial(
                                RankRing.of(shape),
                                shape.root(),
                                shape.options().radix()),
                        Requirement.COMMUTATIVE_OP));
    }
}
