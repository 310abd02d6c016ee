package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear barrier: every rank reports to rank 0, which then releases them all. Two rounds, 2(p - 1) messages. */
final class LinearBarrier extends NamedAlgorithm {
    LinearBarrier() {
        super(Kind.BARRIER, "linear", "Every rank reports to rank 0, which releases them all.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.flat(RankRing.of(shape), 0);
        Schedule.Messages reports = schedule.round().send(Region.EMPTY, tree.parent());
        for (int child : tree.children()) {
            reports.receive(Region.EMPTY, child);
        }
        TreeBcast.plan(schedule, tree, Region.EMPTY, 0);
    }
}
