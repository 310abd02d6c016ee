package dev.tutti.base.algorithm.reduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.LinearReduction;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear reduce: p - 1 rounds at the root, in rank order, with no scratch. */
final class LinearReduce extends NamedAlgorithm {
    LinearReduce() {
        super(Kind.REDUCE, "linear", "The root takes in every rank's data in turn.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        LinearReduction.plan(schedule, RankRing.of(shape), shape.root(), shape.input(), shape.output());
    }
}
