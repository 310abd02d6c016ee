package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The allgather of two ranks: one exchange, straight from the input. */
final class TwoRankAllgather extends NamedAlgorithm {
    TwoRankAllgather(Kind kind) {
        super(kind, "two_proc", "One exchange, for 2 ranks only.", Requirement.TWO_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int other = 1 - shape.rank();
        schedule.round().send(shape.input(), other).receive(shape.output(other), other);
        schedule.copy(shape.input(), shape.output(shape.rank()));
    }
}
