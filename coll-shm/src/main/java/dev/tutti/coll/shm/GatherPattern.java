package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.jit.NotInlined;

/** Gather and allgather: each rank writes its block once, and each receiver copies all out. */
final class GatherPattern extends Pattern {
    /** Where this rank's block starts in the input. */
    private long own;

    GatherPattern(ShmSlots slots) {
        super(slots);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        boolean receives = !(call instanceof Collective.Gather gather) || gather.root() == rank;
        writes = !receives || !(call instanceof Collective.Gather);
        readFrom(0, receives ? size : 0);
        cut(receives ? output.bytes() / size : input.bytes(), 1, 1);
        own = receives && input == output ? rank * block : 0;
    }

    @Override
    @NotInlined
    void write(long step, long index) {
        put(payload(rank, step), input, own + index * chunk, length(index * chunk));
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        long from = index * chunk;
        int length = length(from);
        for (int peer = 0; peer < endOfSources; peer++) {
            if (peer != rank) {
                int at = payload(peer, step);
                payloads.get(at, output, peer * block + from, length);
                if (size == 2 && !inline) {
                    release(step, at, length);
                }
            } else if (input != output) {
                input.copyTo(from, output, rank * block + from, length);
            }
        }
    }
}
