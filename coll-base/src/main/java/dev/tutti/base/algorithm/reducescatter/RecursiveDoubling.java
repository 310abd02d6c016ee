package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Recursive doubling: virtual ranks at distance 1, 2, 4, ... swap all blocks that either will still need: the other's own, and
 * those beyond the group that the two now form. log p rounds of nearly the whole input; it keeps rank order.
 */
final class RecursiveDoubling extends NamedAlgorithm {
    RecursiveDoubling(Kind kind) {
        super(kind, "recursive_doubling", "Ranks at doubling distances swap all that is still needed; for short data.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        PartialResults partials = new PartialResults(shape, schedule);
        Fold fold = Fold.of(shape);
        int virtualRank = fold.virtualRank();
        int all = fold.virtualSize();
        for (int distance = 1; distance < all && !fold.isExtra(); distance *= 2) {
            int other = virtualRank ^ distance;
            int peer = fold.realRank(other);
            Side side = Side.of(peer, shape.rank());
            Schedule.Messages round = schedule.round()
                    .send(partials.partial(other, other + 1), peer)
                    .receiveReduce(
                            partials.partial(virtualRank, virtualRank + 1),
                            2 * distance == all ? partials.last() : partials.work(virtualRank, virtualRank + 1),
                            peer,
                            side);
            int from = virtualRank & -(2 * distance);
            int to = from + 2 * distance;
            if (from > 0) {
                round.send(partials.partial(0, from), peer)
                        .receiveReduce(partials.partial(0, from), partials.work(0, from), peer, side);
            }
            if (to < all) {
                round.send(partials.partial(to, all), peer)
                        .receiveReduce(partials.partial(to, all), partials.work(to, all), peer, side);
            }
            partials.reduced();
        }
        partials.unfold();
    }
}
