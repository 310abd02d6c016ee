package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** One round, at the price of p - 1 buffers of scratch. All ranks reduce in rank order, so they get the same bits. */
final class AllgatherReduce extends NamedAlgorithm {
    AllgatherReduce() {
        super(Kind.ALLREDUCE, "allgather_reduce", "Every rank gets every rank's data, and reduces it alone.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        Region[] contributions = new Region[shape.size()];
        contributions[shape.rank()] = shape.input();
        Schedule.Messages round = schedule.round();
        for (int distance = 1; distance < shape.size(); distance++) {
            int source = ring.behind(distance);
            contributions[source] = schedule.scratch(shape.bytes());
            round.send(shape.input(), ring.ahead(distance)).receive(contributions[source], source);
        }
        Region partial = contributions[0];
        for (int rank = 1; rank < shape.size(); rank++) {
            // The output may be this rank's own contribution, so it is written only once that has had its turn.
            Region target = rank < shape.rank() ? partial : shape.output();
            schedule.reduce(partial, contributions[rank], target);
            partial = target;
        }
        schedule.copy(partial, shape.output());
    }
}
