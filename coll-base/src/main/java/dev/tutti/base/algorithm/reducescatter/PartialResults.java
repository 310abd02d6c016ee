package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.FoldIn;
import dev.tutti.base.pattern.InputBlocks;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A reduce-scatter's partial results, by the seats of a {@link Fold}: a seat has the blocks of the ranks that share it. */
final class PartialResults {
    private final Shape shape;
    private final Schedule.Builder schedule;
    private final Fold fold;
    private final InputBlocks work;
    private InputBlocks partial;

    /** Adds the folding. */
    PartialResults(Shape shape, Schedule.Builder schedule) {
        this.shape = shape;
        this.schedule = schedule;
        fold = Fold.of(shape);
        boolean needsRoom = fold.standsIn() || (!fold.rests() && fold.seats() > 2);
        work = new InputBlocks(shape, needsRoom ? schedule.scratch(shape.input().length()) : Region.EMPTY);
        partial = new InputBlocks(shape, FoldIn.plan(shape, schedule, work.whole()));
    }

    /** Returns where the partial results of some seats are now. */
    Region partial(int from, int to) {
        return partial.blocks(fold.rankAt(from), fold.rankAt(to));
    }

    /** Returns where a round puts them. */
    Region work(int from, int to) {
        return work.blocks(fold.rankAt(from), fold.rankAt(to));
    }

    /** Returns where the last round puts this seat's result. */
    Region last() {
        return fold.standsIn() ? work(fold.seat(), fold.seat() + 1) : shape.output();
    }

    /** Notes that a round has been added. */
    void reduced() {
        partial = work;
    }

    /** Adds the steps that bring each rank's block to its output. */
    void unfold() {
        if (fold.rests()) {
            schedule.round().receive(shape.output(), fold.partner());
        } else if (fold.standsIn()) {
            schedule.round().send(work.block(fold.partner()), fold.partner());
            schedule.copy(work.block(shape.rank()), shape.output());
        } else if (shape.size() == 1) {
            schedule.copy(shape.input(), shape.output());
        }
    }
}
