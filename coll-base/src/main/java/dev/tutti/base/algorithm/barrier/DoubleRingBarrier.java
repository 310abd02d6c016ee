package dev.tutti.base.algorithm.barrier;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Double-ring barrier: the first lap tells rank 0 that all have arrived, and the second tells the others. 2p hops. */
final class DoubleRingBarrier extends NamedAlgorithm {
    DoubleRingBarrier() {
        super(Kind.BARRIER, "double_ring", "A token goes round the ring twice.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        for (int lap = 0; lap < 2 && shape.size() > 1; lap++) {
            if (shape.rank() == 0) {
                schedule.round().send(Region.EMPTY, ring.next()).receive(Region.EMPTY, ring.previous());
            } else {
                schedule.round().receive(Region.EMPTY, ring.previous());
                schedule.round().send(Region.EMPTY, ring.next());
            }
        }
    }
}
