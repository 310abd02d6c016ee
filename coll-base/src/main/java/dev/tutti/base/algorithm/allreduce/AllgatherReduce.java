package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** One round, at the price of p - 1 buffers of scratch. All ranks reduce in rank order, so they get the same bits. */
final class AllgatherReduce extends NamedAlgorithm {
    AllgatherReduce() {
        super(Kind.ALLREDUCE, "allgather_reduce", "Every rank gets every rank's data, and reduces it alone.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        new GroupExchange(schedule).plan(RankRing.of(shape), rank -> rank, shape.input(), shape.output());
    }
}
