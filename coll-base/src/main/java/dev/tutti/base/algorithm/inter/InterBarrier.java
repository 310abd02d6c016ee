package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** No rank leaves before all ranks of both groups have come. */
final class InterBarrier extends NamedAlgorithm {
    InterBarrier() {
        super(Kind.BARRIER, "leaders", "Each group reports to its leader; the leaders meet, and release their groups.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Leaders.tree(shape);
        Schedule.Messages reports = schedule.round();
        for (int child : tree.children()) {
            reports.receive(Region.EMPTY, child);
        }
        int above = tree.isRoot() ? Leaders.remote(shape) : tree.parent();
        schedule.round().send(Region.EMPTY, above).receive(Region.EMPTY, above);
        Schedule.Messages releases = schedule.round();
        for (int child : tree.children()) {
            releases.send(Region.EMPTY, child);
        }
    }
}
