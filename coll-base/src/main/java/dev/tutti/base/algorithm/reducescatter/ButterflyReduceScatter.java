package dev.tutti.base.algorithm.reducescatter;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Butterfly;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.InputBlocks;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A {@link Butterfly}, and one more round that takes each block home: the bytes of recursive halving, in rank order. */
final class ButterflyReduceScatter extends NamedAlgorithm {
    ButterflyReduceScatter(Kind kind) {
        super(kind, "butterfly", "Ranks at doubling distances swap half of what they hold; keeps rank order.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Fold fold = Fold.of(shape);
        Butterfly butterfly =
                new Butterfly(fold, seat -> shape.input(0, fold.rankAt(seat)).length());
        InputBlocks work = new InputBlocks(
                shape,
                fold.rests() ? Region.EMPTY : schedule.scratch(shape.input().length()));
        butterfly.reduceScatter(shape, schedule, work.whole());
        int mirror = butterfly.mirror(fold.seat());
        boolean atHome = fold.rankAt(mirror) == shape.rank();
        Schedule.Messages home = schedule.round().receive(shape.output(), atHome ? NULL_RANK : fold.rankAt(mirror));
        for (int owner = fold.rankAt(mirror); owner < fold.rankAt(mirror + 1) && !fold.rests(); owner++) {
            if (owner == shape.rank()) {
                schedule.copy(work.block(owner), shape.output());
            } else {
                home.send(work.block(owner), owner);
            }
        }
    }
}
