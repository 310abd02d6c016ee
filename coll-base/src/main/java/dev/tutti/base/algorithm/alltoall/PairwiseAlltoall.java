package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Pairwise alltoall: p - 1 rounds, in each of which a rank has one block leaving and one arriving. */
final class PairwiseAlltoall extends NamedAlgorithm {
    PairwiseAlltoall(Kind kind) {
        super(kind, "pairwise", "In round s a rank sends to the one s ahead: for long messages.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
        for (int distance = 1; distance < shape.size(); distance++) {
            schedule.round()
                    .send(shape.input(ring.ahead(distance)), ring.ahead(distance))
                    .receive(shape.output(ring.behind(distance)), ring.behind(distance));
        }
    }
}
