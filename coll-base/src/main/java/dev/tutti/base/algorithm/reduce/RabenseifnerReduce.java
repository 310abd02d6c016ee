package dev.tutti.base.algorithm.reduce;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Butterfly;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Rabenseifner's reduce: a {@link Butterfly} reduce-scatter, and half of its exchanges backwards as a binomial gather.
 *
 * <p>2 log p rounds, in which the root receives about twice the buffer: best for long messages. It keeps rank order.
 */
final class RabenseifnerReduce extends NamedAlgorithm {
    RabenseifnerReduce() {
        super(
                Kind.REDUCE,
                "rabenseifner",
                "A reduce-scatter by halving, then a binomial gather.",
                Requirement.ELEMENT_PER_SEAT);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Butterfly butterfly = Butterfly.even(shape);
        Fold fold = butterfly.fold();
        Region work = shape.isRoot() || fold.rests() ? shape.output() : schedule.scratch(shape.bytes());
        butterfly.reduceScatter(shape, schedule, work);
        if (fold.rests()) {
            schedule.round().receive(work, shape.isRoot() ? fold.partner() : NULL_RANK);
            return;
        }
        int rootSeat = new Fold(shape.root(), shape.size()).seat();
        for (int distance = fold.seats() / 2; distance > 0; distance /= 2) {
            int other = fold.seat() ^ distance;
            if (((fold.seat() ^ rootSeat) & distance) != 0) {
                schedule.round().send(butterfly.held(work, fold.seat(), distance), fold.rankAt(other));
                return;
            }
            schedule.round().receive(butterfly.held(work, other, distance), fold.rankAt(other));
        }
        if (!shape.isRoot()) {
            schedule.round().send(work, shape.root());
        }
    }
}
