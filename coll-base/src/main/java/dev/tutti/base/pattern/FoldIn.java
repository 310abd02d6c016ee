package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/** The first phase of a reduction among a power of two of seats: each resting rank hands its input to its partner. */
public final class FoldIn {
    private FoldIn() {}

    /** Returns where the seat's data then is: in {@code work} if two ranks share it, else still in the input. */
    public static Region plan(Shape shape, Schedule.Builder schedule, Region work) {
        Fold fold = Fold.of(shape);
        if (fold.rests()) {
            schedule.round().send(shape.input(), fold.partner());
        } else if (fold.standsIn()) {
            schedule.round().receiveReduce(shape.input(), work, fold.partner(), Side.RIGHT);
            return work;
        }
        return shape.input();
    }
}
