package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.jit.NotInlined;

/**
 * Scatter and alltoall: a sender's slot has a piece for each other rank. A chunk is written before it is read, so the
 * in-place form needs no copy.
 */
final class ScatterPattern extends Pattern {
    ScatterPattern(ShmSlots slots) {
        super(slots);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        if (call instanceof Collective.Scatter scatter) {
            writes = scatter.root() == rank;
            readFrom(scatter.root(), scatter.root() + 1);
        } else {
            writes = true;
            readFrom(0, size);
        }
        cut(writes ? input.bytes() / size : output.bytes(), size - 1, 1);
    }

    @Override
    @NotInlined
    void write(long step, long index) {
        long from = index * chunk;
        int slot = payload(rank, step);
        for (int piece = 0; piece < size - 1; piece++) {
            int peer = piece < rank ? piece : piece + 1;
            put(slot + piece * stride, input, peer * block + from, length(from));
        }
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        long from = index * chunk;
        int length = length(from);
        for (int peer = firstSource; peer < endOfSources; peer++) {
            long to = (peer - firstSource) * block + from;
            if (peer != rank) {
                int at = payload(peer, step) + pieceOf(peer, rank) * stride;
                payloads.get(at, output, to, length);
                if (!inline) {
                    release(step, at, length);
                }
            } else if (input != output) {
                input.copyTo(rank * block + from, output, to, length);
            }
        }
    }
}
