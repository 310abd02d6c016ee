package dev.tutti.coll.shm;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.TruncationException;
import dev.tutti.jit.NotInlined;

/** Both reduce-scatters: a slot has a piece for each rank, which reduces its piece of all the others' slots. */
final class ReduceScatterPattern extends ReducePattern {
    /** Where each rank's block starts in the input, and where the last ends. */
    private final long[] starts;

    /** The signature holds only the sum of the counts. So where they are given, the first head holds their hash. */
    private boolean hasCounts;

    private long countsHash;

    ReduceScatterPattern(ShmSlots slots) {
        super(slots);
        starts = new long[size + 1];
        writes = true;
        readFrom(0, size);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        op = ((Collective.Reduction) call).op();
        unit = op.unit(input.type());
        Blocks blocks = call.inputBlocks();
        long longest = 0;
        countsHash = 0;
        for (int peer = 0; peer < size; peer++) {
            long length = blocks == null ? input.bytes() / size : blocks.bytes(peer);
            starts[peer + 1] = starts[peer] + length;
            longest = Math.max(longest, length);
            countsHash = countsHash * 0x9E3779B97F4A7C15L + length;
        }
        // A pair needs one piece, which both find at the start.
        cut(longest, size == 2 ? 1 : size, unit);
        stride = size == 2 ? 0 : stride;
        hasCounts = blocks != null;
    }

    @Override
    @NotInlined
    void write(long step, long index) {
        if (hasCounts && index == 0) {
            slots.words.set(slots.head(rank, step) + ShmLayout.LINE, countsHash);
        }
        long from = index * chunk;
        for (int peer = 0; peer < size; peer++) {
            if (peer != rank && lengthOf(peer, from) > 0) {
                put(payload(rank, step) + peer * stride, input, starts[peer] + from, lengthOf(peer, from));
            }
        }
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        if (hasCounts && index == 0) {
            checkCounts(step);
        }

        long from = index * chunk;
        int length = lengthOf(rank, from);
        if (length > 0) {

            long ownAt = starts[rank] + from;
            if (input == output) {
                // The result goes to the start, which the others have by now, and which may overlap this chunk in part.
                input.copyTo(ownAt, output, from, length);
                ownAt = from;
            }
            fold(rank, size, step, rank * stride, input, ownAt, output, from, length);
        }
        if (size == 2 && !inline) {
            slots.swap(step);
        }
    }

    private int lengthOf(int peer, long from) {
        return (int) Math.min(chunk, starts[peer + 1] - starts[peer] - from);
    }

    private void checkCounts(long step) {
        for (int peer = 0; peer < size; peer++) {
            if (slots.words.get(slots.head(peer, step) + ShmLayout.LINE) != countsHash) {
                throw new TruncationException("reduce_scatter: ranks " + rank + " and " + peer
                        + " gave different counts. All ranks must give the same.");
            }
        }
    }
}
