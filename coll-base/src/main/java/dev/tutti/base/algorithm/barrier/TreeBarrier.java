package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Tree barrier: 2⌈log p⌉ rounds, but only 2(p - 1) messages in all. */
final class TreeBarrier extends NamedAlgorithm {
    TreeBarrier() {
        super(Kind.BARRIER, "tree", "Reports go up a binomial tree, and the release comes down it.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), 0);
        Schedule.Messages reports = schedule.round();
        for (int child : tree.children()) {
            reports.receive(Region.EMPTY, child);
        }
        schedule.round().send(Region.EMPTY, tree.parent());
        TreeBcast.plan(schedule, tree, Region.EMPTY, 0);
    }
}
