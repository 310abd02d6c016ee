package dev.tutti.coll.shm;

import dev.tutti.Collective;

/** Barrier: one step with no payload, in which each rank waits for the flags of all others. */
final class BarrierPattern extends Pattern {
    BarrierPattern(ShmSlots slots) {
        super(slots);
        writes = true;
        readFrom(0, size);
        steps = 1;
    }

    @Override
    void plan(Collective call) {}

    @Override
    void write(long step, long index) {}

    @Override
    void read(long step, long index) {}
}
