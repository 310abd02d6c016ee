package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** XOR alltoall: p - 1 rounds of disjoint pairs, so that a rank waits for one other at a time, not for two. */
final class XorAlltoall extends NamedAlgorithm {
    XorAlltoall(Kind kind) {
        super(
                kind,
                "pair",
                "In round s a rank swaps blocks with rank XOR s; for a power of two of ranks.",
                Requirement.POWER_OF_TWO_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
        for (int round = 1; round < shape.size(); round++) {
            int peer = shape.rank() ^ round;
            schedule.round().send(shape.input(peer), peer).receive(shape.output(peer), peer);
        }
    }
}
