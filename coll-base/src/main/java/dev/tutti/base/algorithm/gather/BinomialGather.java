package dev.tutti.base.algorithm.gather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.RankRange;
import dev.tutti.base.algorithm.blocks.Subtree;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Binomial gather: a rank collects its subtree's blocks, and sends them up together.
 *
 * <p>⌈log p⌉ steps. An inner rank needs scratch for its subtree, which is at most half of the result.
 */
final class BinomialGather extends NamedAlgorithm {
    BinomialGather() {
        super(Kind.GATHER, "binomial", "Blocks are joined on their way up a binomial tree: for short messages.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), shape.root());
        Subtree subtree = Subtree.of(shape);
        Region blocks = shape.input();
        if (tree.isRoot()) {
            schedule.copy(shape.input(), shape.output(shape.rank()));
        } else if (subtree.size() > 1) {
            blocks = schedule.scratch(subtree.size() * shape.bytes());
            schedule.copy(shape.input(), blocks.slice(0, shape.bytes()));
        }
        Schedule.Messages collect = schedule.round();
        for (int child : tree.children().reversed()) {
            for (RankRange range : subtree.below(child).ranges()) {
                collect.receive(
                        tree.isRoot() ? shape.output(range.from(), range.to()) : subtree.locate(range, blocks), child);
            }
        }
        if (!tree.isRoot()) {
            Schedule.Messages up = schedule.round();
            for (RankRange range : subtree.ranges()) {
                up.send(subtree.locate(range, blocks), tree.parent());
            }
        }
    }
}
