package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The alltoall of two ranks: one exchange. */
final class TwoRankAlltoall extends NamedAlgorithm {
    TwoRankAlltoall() {
        super(Kind.ALLTOALL, "two_proc", "One exchange, for 2 ranks only.", Requirement.TWO_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int other = 1 - shape.rank();
        schedule.round().send(shape.input(other), other).receive(shape.output(other), other);
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
    }
}
