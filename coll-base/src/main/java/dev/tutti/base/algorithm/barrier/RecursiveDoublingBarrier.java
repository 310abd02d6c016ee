package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Recursive-doubling barrier: in round s a rank exchanges signals with the one whose number differs in bit s.
 *
 * <p>log p rounds, and two more where ranks beyond a power of two report to a partner and wait for it.
 */
final class RecursiveDoublingBarrier extends NamedAlgorithm {
    RecursiveDoublingBarrier() {
        super(Kind.BARRIER, "recursive_doubling", "Pairs at doubling distances signal each other.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Fold fold = Fold.of(shape);
        if (fold.isExtra()) {
            schedule.round().send(Region.EMPTY, fold.partner()).receive(Region.EMPTY, fold.partner());
            return;
        }
        schedule.round().receive(Region.EMPTY, fold.partner());
        for (int bit = 1; bit < fold.virtualSize(); bit *= 2) {
            int peer = fold.realRank(fold.virtualRank() ^ bit);
            schedule.round().send(Region.EMPTY, peer).receive(Region.EMPTY, peer);
        }
        schedule.round().send(Region.EMPTY, fold.partner());
    }
}
