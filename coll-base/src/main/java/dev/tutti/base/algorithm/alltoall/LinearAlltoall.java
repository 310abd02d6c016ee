package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear alltoall: one round of p - 1 sends and receives. Each rank starts with its neighbours, to spread the load. */
final class LinearAlltoall extends NamedAlgorithm {
    LinearAlltoall(Kind kind, String name) {
        super(kind, name, "Every rank starts all of its sends and receives at once.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
        Schedule.Messages round = schedule.round();
        for (int distance = 1; distance < shape.size(); distance++) {
            round.send(shape.input(ring.ahead(distance)), ring.ahead(distance))
                    .receive(shape.output(ring.behind(distance)), ring.behind(distance));
        }
    }
}
