package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.FoldIn;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Recursive doubling: virtual ranks at distance 1, 2, 4, ... swap their whole partial results. Both put the lower ranks on the
 * left, so they get the same bits.
 *
 * <pre>
 *   rank           0       1       2       3       4
 *   fold          01       -       2       3       4
 *   distance 1   012       -     012      34      34
 *   distance 2   01234     -     01234   01234   01234    and rank 0 tells rank 1
 * </pre>
 *
 * <p>log p rounds, and two more unless p is a power of two: best for short messages.
 */
final class RecursiveDoublingAllreduce extends NamedAlgorithm {
    RecursiveDoublingAllreduce() {
        super(Kind.ALLREDUCE, "recursive_doubling", "Ranks at doubling distances swap whole buffers; best when short.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Fold fold = Fold.of(shape);
        Region result = shape.output();
        Region partial = FoldIn.plan(shape, schedule, result);
        if (fold.isExtra()) {
            schedule.round().receive(result, fold.partner());
            return;
        }
        for (int distance = 1; distance < fold.virtualSize(); distance *= 2) {
            int peer = fold.realRank(fold.virtualRank() ^ distance);
            schedule.round().send(partial, peer).receiveReduce(partial, result, peer, Side.of(peer, shape.rank()));
            partial = result;
        }
        schedule.copy(partial, result);
        schedule.round().send(result, fold.partner());
    }
}
