package dev.tutti.base.algorithm.scatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear scatter: one round, in which each block travels once, straight to its rank. */
final class LinearScatter extends NamedAlgorithm {
    LinearScatter(Kind kind) {
        super(kind, "basic_linear", "The root sends every rank its block.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        if (!shape.isRoot()) {
            schedule.round().receive(shape.output(), shape.root());
            return;
        }
        Schedule.Messages round = schedule.round();
        for (int child : Tree.flat(RankRing.of(shape), shape.root()).children()) {
            round.send(shape.input(child), child);
        }
        schedule.copy(shape.input(shape.rank()), shape.output());
    }
}
