package dev.tutti.base.algorithm.gather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear gather: one round, in which each block travels once, straight to its place. */
final class LinearGather extends NamedAlgorithm {
    LinearGather(Kind kind) {
        super(kind, "basic_linear", "Every rank sends to the root.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        if (!shape.isRoot()) {
            schedule.round().send(shape.input(), shape.root());
            return;
        }
        schedule.copy(shape.input(), shape.output(shape.rank()));
        Schedule.Messages round = schedule.round();
        for (int child : Tree.flat(RankRing.of(shape), shape.root()).children()) {
            round.receive(shape.output(child), child);
        }
    }
}
