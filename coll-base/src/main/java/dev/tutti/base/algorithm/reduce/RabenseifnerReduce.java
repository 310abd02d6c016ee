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
                Requirement.ELEMENT_PER_VIRTUAL_RANK);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Butterfly butterfly = Butterfly.even(shape);
        Fold fold = butterfly.fold();
        Region work = shape.isRoot() || fold.isExtra() ? shape.output() : schedule.scratch(shape.bytes());
        butterfly.reduceScatter(shape, schedule, work);
        if (fold.isExtra()) {
            schedule.round().receive(work, shape.isRoot() ? fold.partner() : NULL_RANK);
            return;
        }
        int virtualRoot = new Fold(shape.root(), shape.size()).virtualRank();
        for (int distance = fold.virtualSize() / 2; distance > 0; distance /= 2) {
            int other = fold.virtualRank() ^ distance;
            if (((fold.virtualRank() ^ virtualRoot) & distance) != 0) {
                schedule.round().send(butterfly.held(work, fold.virtualRank(), distance), fold.realRank(other));
                return;
            }
            schedule.round().receive(butterfly.held(work, other, distance), fold.realRank(other));
        }
        if (!shape.isRoot()) {
            schedule.round().send(work, shape.root());
        }
    }
}
