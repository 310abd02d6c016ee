package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Dissemination barrier: after round s a rank has heard, at first or second hand, of 2^(s+1) ranks. ⌈log p⌉ rounds. */
final class BruckBarrier extends NamedAlgorithm {
    BruckBarrier() {
        super(Kind.BARRIER, "bruck", "Each rank signals the one 1, 2, 4, ... ahead: the fewest rounds.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        for (long distance = 1; distance < shape.size(); distance *= 2) {
            schedule.round().send(Region.EMPTY, ring.ahead(distance)).receive(Region.EMPTY, ring.behind(distance));
        }
    }
}
