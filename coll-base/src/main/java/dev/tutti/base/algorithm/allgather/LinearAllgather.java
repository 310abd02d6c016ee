package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear allgather: two rounds, but rank 0 sends the whole result p - 1 times. */
final class LinearAllgather extends NamedAlgorithm {
    LinearAllgather(Kind kind, String name) {
        super(kind, name, "Rank 0 gathers the blocks, and sends them all to every rank.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.flat(RankRing.of(shape), 0);
        if (tree.isRoot()) {
            schedule.copy(shape.input(), shape.output(0));
        }
        Schedule.Messages gather = schedule.round().send(shape.input(), tree.parent());
        for (int child : tree.children()) {
            gather.receive(shape.output(child), child);
        }
        TreeBcast.plan(schedule, tree, shape.output(), 0);
    }
}
