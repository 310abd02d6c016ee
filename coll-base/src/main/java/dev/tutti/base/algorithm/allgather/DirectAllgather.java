package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Direct allgather: one round of p - 1 sends and receives, in which no rank waits for another to pass a block on. */
final class DirectAllgather extends NamedAlgorithm {
    DirectAllgather(Kind kind) {
        super(kind, "direct-messaging", "Every rank sends its block to all others at once.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        Schedule.Messages round = schedule.round();
        for (int distance = 1; distance < shape.size(); distance++) {
            round.send(shape.input(), ring.ahead(distance))
                    .receive(shape.output(ring.behind(distance)), ring.behind(distance));
        }
        schedule.copy(shape.input(), shape.output(shape.rank()));
    }
}
