package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/** The first phase of a reduction over a {@link Fold}: each extra rank sends its input to its proxy. */
public final class FoldIn {
    private FoldIn() {}

    /** Returns where this rank's operand then is: in {@code work} on a proxy, and otherwise still in the input. */
    public static Region plan(Shape shape, Schedule.Builder schedule, Region work) {
        Fold fold = Fold.of(shape);
        if (fold.isExtra()) {
            schedule.round().send(shape.input(), fold.partner());
        } else if (fold.isProxy()) {
            schedule.round().receiveReduce(shape.input(), work, fold.partner(), Side.RIGHT);
            return work;
        }
        return shape.input();
    }
}
