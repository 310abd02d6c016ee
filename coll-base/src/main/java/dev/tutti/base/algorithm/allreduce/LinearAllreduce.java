package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.LinearReduction;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear allreduce: rank 0 receives and sends the whole buffer p - 1 times. */
final class LinearAllreduce extends NamedAlgorithm {
    LinearAllreduce() {
        super(Kind.ALLREDUCE, "basic_linear", "Rank 0 takes in every rank's data in turn, and sends them the result.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ranks = RankRing.of(shape);
        LinearReduction.plan(schedule, ranks, 0, shape.input(), shape.output());
        TreeBcast.plan(schedule, Tree.flat(ranks, 0), shape.output(), 0);
    }
}
