package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Recursive doubling: seats at distance 1, 2, 4, ... swap all blocks that either will still need: the other's own, and
 * those beyond the group that the two now form. log p rounds of nearly the whole input; it keeps rank order.
 */
final class RecursiveDoubling extends NamedAlgorithm {
    RecursiveDoubling(Kind kind) {
        super(kind, "recursive_doubling", "Ranks at doubling distances swap all that is still needed; for short data.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        PartialResults seats = new PartialResults(shape, schedule);
        Fold fold = Fold.of(shape);
        int seat = fold.seat();
        int all = fold.seats();
        for (int distance = 1; distance < all && !fold.rests(); distance *= 2) {
            int other = seat ^ distance;
            int peer = fold.rankAt(other);
            Side side = Side.of(peer, shape.rank());
            Schedule.Messages round = schedule.round()
                    .send(seats.partial(other, other + 1), peer)
                    .receiveReduce(
                            seats.partial(seat, seat + 1),
                            2 * distance == all ? seats.last() : seats.work(seat, seat + 1),
                            peer,
                            side);
            int from = seat & -(2 * distance);
            int to = from + 2 * distance;
            if (from > 0) {
                round.send(seats.partial(0, from), peer)
                        .receiveReduce(seats.partial(0, from), seats.work(0, from), peer, side);
            }
            if (to < all) {
                round.send(seats.partial(to, all), peer)
                        .receiveReduce(seats.partial(to, all), seats.work(to, all), peer, side);
            }
            seats.reduced();
        }
        seats.unfold();
    }
}
