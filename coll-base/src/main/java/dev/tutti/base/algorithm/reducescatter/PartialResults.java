package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.base.algorithm.blocks.InputBlocks;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.FoldIn;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Tracks where a reduce-scatter over a {@link Fold} keeps its partial results. They are indexed by virtual rank, and
 * each virtual rank has the blocks of the one or two ranks behind it.
 */
final class PartialResults {
    private final Shape shape;
    private final Schedule.Builder schedule;
    private final Fold fold;
    private final InputBlocks work;
    private InputBlocks partial;

    /** Adds the steps in which the extra ranks send their input to their proxies. */
    PartialResults(Shape shape, Schedule.Builder schedule) {
        this.shape = shape;
        this.schedule = schedule;
        fold = Fold.of(shape);
        boolean needsRoom = fold.isProxy() || (!fold.isExtra() && fold.virtualSize() > 2);
        work = new InputBlocks(shape, needsRoom ? schedule.scratch(shape.input().length()) : Region.EMPTY);
        partial = new InputBlocks(shape, FoldIn.plan(shape, schedule, work.whole()));
    }

    /** Returns where the partial results of some virtual ranks are now. */
    Region partial(int from, int to) {
        return partial.blocks(fold.realRank(from), fold.realRank(to));
    }

    /** Returns where a round puts them. */
    Region work(int from, int to) {
        return work.blocks(fold.realRank(from), fold.realRank(to));
    }

    /** Returns where the last round puts this virtual rank's result. */
    Region last() {
        return fold.isProxy() ? work(fold.virtualRank(), fold.virtualRank() + 1) : shape.output();
    }

    /** Call it after adding a round: from then on the partial results are in scratch, not in the input. */
    void reduced() {
        partial = work;
    }

    /** Adds the steps that bring each rank's block to its output. */
    void unfold() {
        if (fold.isExtra()) {
            schedule.round().receive(shape.output(), fold.partner());
        } else if (fold.isProxy()) {
            schedule.round().send(work.block(fold.partner()), fold.partner());
            schedule.copy(work.block(shape.rank()), shape.output());
        } else if (shape.size() == 1) {
            schedule.copy(shape.input(), shape.output());
        }
    }
}
