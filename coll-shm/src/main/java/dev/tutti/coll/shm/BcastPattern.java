package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.jit.NotInlined;

/** Bcast: the root writes each chunk once, and all others copy it out. */
final class BcastPattern extends Pattern {
    BcastPattern(ShmSlots slots) {
        super(slots);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        int root = ((Collective.Bcast) call).root();
        writes = rank == root;
        readFrom(root, root + 1);
        cut(input.bytes(), 1, 1);
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        if (!writes) {
            int at = payload(firstSource, step);
            int length = length(index * chunk);
            payloads.get(at, output, index * chunk, length);
            if (size == 2 && !inline) {
                release(step, at, length);
            }
        }
    }
}
