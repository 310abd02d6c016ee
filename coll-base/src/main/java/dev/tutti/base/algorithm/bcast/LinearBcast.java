package dev.tutti.base.algorithm.bcast;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear bcast: one round, in which the root sends the data p - 1 times. */
final class LinearBcast extends NamedAlgorithm {
    LinearBcast() {
        super(Kind.BCAST, "basic_linear", "The root sends to every rank.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        TreeBcast.plan(schedule, Tree.flat(RankRing.of(shape), shape.root()), shape.output(), 0);
    }
}
