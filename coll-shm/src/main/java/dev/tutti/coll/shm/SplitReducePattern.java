package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.jit.NotInlined;

/**
 * Reduce and allreduce, for many ranks and bytes: a slot has a share for each rank. A rank leaves its own share empty,
 * reduces that share of all the others' slots into it, and raises the second flag; the receivers collect the shares. So
 * each byte is reduced once, and all ranks work on it.
 */
final class SplitReducePattern extends ReducePattern {
    private static final long LEAST_WORK = 64 << 10;

    private final Data region;
    private int share;

    SplitReducePattern(ShmSlots slots) {
        super(slots);
        region = Data.of(payloads.segment());
        combines = true;
    }

    static boolean isWorthwhile(int ranks, long bytes) {
        return ranks > 2 && bytes * ranks >= LEAST_WORK;
    }

    @Override
    void plan(Collective call) {
        super.plan(call);
        writes = true;
        share = (int) Math.min(Math.ceilDiv(block / unit, size), slots.layout.piece(size) / unit) * unit;
        chunk = share * size;
        stride = wholeLines(share);
        steps = Math.ceilDiv(block, chunk);
    }

    @Override
    @NotInlined
    void write(long step, long index) {
        for (int peer = 0; peer < size && lengthOf(peer, index) > 0; peer++) {
            if (peer != rank) {
                put(at(rank, peer, step), input, from(peer, index), lengthOf(peer, index));
            }
        }
    }

    @Override
    @NotInlined
    void combine(long step, long index) {
        int length = lengthOf(rank, index);
        long own = from(rank, index);
        if (length > 0 && endOfSources == 0) {
            fold(rank, size, step, rank * stride, input, own, region, at(rank, rank, step), length);
            slots.watch.sent(length);
        } else if (length > 0) {
            // The loops are fastest into an array, which the output mostly is.
            fold(rank, size, step, rank * stride, input, own, output, own, length);
            put(at(rank, rank, step), output, own, length);
        }
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        for (int peer = 0; peer < endOfSources && lengthOf(peer, index) > 0; peer++) {
            if (peer != rank) {
                payloads.get(at(peer, peer, step), output, from(peer, index), lengthOf(peer, index));
            }
        }
    }

    private int at(int writer, int owner, long step) {
        return payload(writer, step) + owner * stride;
    }

    private long from(int owner, long index) {
        return index * chunk + (long) owner * share;
    }

    private int lengthOf(int owner, long index) {
        return (int) Math.min(share, block - from(owner, index));
    }
}
