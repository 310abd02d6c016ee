package dev.tutti.base.algorithm.bcast;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/** Binary-tree bcast: log p hops, and each inner rank sends the data twice. */
final class BinaryTreeBcast extends NamedAlgorithm {
    BinaryTreeBcast() {
        super(Kind.BCAST, "binary_tree", "Segments flow down a binary tree.", Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binary(RankRing.of(shape), shape.root());
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
