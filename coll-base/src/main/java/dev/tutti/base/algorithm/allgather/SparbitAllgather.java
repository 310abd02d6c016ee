package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Sparbit allgather (Loch and Koslovski, 2021): each block spreads along a binomial tree of its own, far hops first.
 *
 * <pre>
 * rank 4 of 5:   0 from rank 0,   2 from rank 2,   3 and 1 from rank 3
 * </pre>
 *
 * ⌈log p⌉ rounds for any p and no scratch, but a message for each block.
 */
final class SparbitAllgather extends NamedAlgorithm {
    SparbitAllgather(Kind kind) {
        super(kind, "sparbit", "Distances halve as the data doubles, so that most of it travels between near ranks.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        schedule.copy(shape.input(), shape.output(shape.rank()));
        for (int distance = Integer.highestOneBit(shape.size() - 1); distance > 0; distance /= 2) {
            Schedule.Messages round = schedule.round();
            for (long back = 0; back + distance < shape.size(); back += 2L * distance) {
                round.send(shape.output(ring.behind(back)), ring.ahead(distance))
                        .receive(shape.output(ring.behind(back + distance)), ring.behind(distance));
            }
        }
    }
}
