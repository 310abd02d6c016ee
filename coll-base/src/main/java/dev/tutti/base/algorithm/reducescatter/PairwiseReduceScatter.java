package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/** Pairwise reduce-scatter: p - 1 rounds with no scratch, in which each block goes straight to the rank that reduces it. */
final class PairwiseReduceScatter extends NamedAlgorithm {
    PairwiseReduceScatter(Kind kind) {
        super(
                kind,
                "pairwise",
                "In round s a rank sends the one s ahead its block: for long messages.",
                Requirement.COMMUTATIVE_OP);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        Region partial = shape.input(shape.rank());
        for (int distance = 1; distance < shape.size(); distance++) {
            schedule.round()
                    .send(shape.input(ring.ahead(distance)), ring.ahead(distance))
                    .receiveReduce(partial, shape.output(), ring.behind(distance), Side.LEFT);
            partial = shape.output();
        }
        schedule.copy(partial, shape.output());
    }
}
