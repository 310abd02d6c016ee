package dev.tutti.base.algorithm.scatter;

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
 * Binomial scatter: a rank receives its subtree's blocks together, and hands each child those of its own subtree.
 *
 * <p>⌈log p⌉ steps. An inner rank needs scratch for its subtree, which is at most half of the root's data.
 */
final class BinomialScatter extends NamedAlgorithm {
    BinomialScatter() {
        super(Kind.SCATTER, "binomial", "Blocks travel together down a binomial tree: for short messages.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), shape.root());
        Subtree subtree = Subtree.of(shape);
        Region blocks = shape.output();
        if (!tree.isRoot()) {
            blocks = subtree.size() > 1 ? schedule.scratch(subtree.size() * shape.bytes()) : blocks;
            Schedule.Messages arrival = schedule.round();
            for (RankRange range : subtree.ranges()) {
                arrival.receive(subtree.locate(range, blocks), tree.parent());
            }
        }
        Schedule.Messages down = schedule.round();
        for (int child : tree.children()) {
            for (RankRange range : subtree.below(child).ranges()) {
                down.send(tree.isRoot() ? shape.input(range.from(), range.to()) : subtree.locate(range, blocks), child);
            }
        }
        schedule.copy(tree.isRoot() ? shape.input(shape.rank()) : blocks.slice(0, shape.bytes()), shape.output());
    }
}
