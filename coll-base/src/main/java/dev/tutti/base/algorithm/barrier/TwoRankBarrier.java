package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The barrier of two ranks: one exchange of signals. */
final class TwoRankBarrier extends NamedAlgorithm {
    TwoRankBarrier() {
        super(Kind.BARRIER, "two_proc", "One exchange, for 2 ranks only.", Requirement.TWO_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int other = 1 - shape.rank();
        schedule.round().send(Region.EMPTY, other).receive(Region.EMPTY, other);
    }
}
