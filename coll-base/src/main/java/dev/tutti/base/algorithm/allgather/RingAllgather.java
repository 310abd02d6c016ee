package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Ring allgather: in round s each rank passes on the block that it received in round s - 1.
 *
 * <p>p - 1 rounds and (p - 1)/p of the result on each link, which is the least possible: best for long messages.
 */
final class RingAllgather extends NamedAlgorithm {
    RingAllgather(Kind kind) {
        super(kind, "ring", "Each block goes round the ring: for long messages.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        schedule.copy(shape.input(), shape.output(shape.rank()));
        for (int round = 0; round < shape.size() - 1; round++) {
            schedule.round()
                    .send(shape.output(ring.behind(round)), ring.next())
                    .receive(shape.output(ring.behind(round + 1)), ring.previous());
        }
    }
}
