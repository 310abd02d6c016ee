package dev.tutti.base.algorithm.reducescatter;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.InputBlocks;
import dev.tutti.base.pattern.Butterfly;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A {@link Butterfly}, and one more round that sends each block to its owner: the bytes of recursive halving, in rank order. */
final class ButterflyReduceScatter extends NamedAlgorithm {
    ButterflyReduceScatter(Kind kind) {
        super(kind, "butterfly", "Ranks at doubling distances swap half of what they hold; keeps rank order.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Fold fold = Fold.of(shape);
        Butterfly butterfly = new Butterfly(
                fold, virtualRank -> shape.input(0, fold.realRank(virtualRank)).length());
        InputBlocks work = new InputBlocks(
                shape,
                fold.isExtra() ? Region.EMPTY : schedule.scratch(shape.input().length()));
        butterfly.reduceScatter(shape, schedule, work.whole());
        int bitReversed = butterfly.bitReversed(fold.virtualRank());
        boolean ownsResult = fold.realRank(bitReversed) == shape.rank();
        Schedule.Messages toOwners =
                schedule.round().receive(shape.output(), ownsResult ? NULL_RANK : fold.realRank(bitReversed));
        for (int owner = fold.realRank(bitReversed);
                owner < fold.realRank(bitReversed + 1) && !fold.isExtra();
                owner++) {
            if (owner == shape.rank()) {
                schedule.copy(work.block(owner), shape.output());
            } else {
                toOwners.send(work.block(owner), owner);
            }
        }
    }
}
