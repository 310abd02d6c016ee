package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;

/**
 * Reduce and allreduce, for many ranks and bytes: a slot has a share for each rank. A rank leaves its own share empty,
 * reduces that share of all the others' slots into it, and raises the second flag; the receivers collect the shares. So
 * each byte is reduced once, and all ranks work on it.
 */
final class SharedReduction extends Reduction {
    private static final long LEAST_WORK = 64 << 10;

    private final Data slots;
    private int share;

    SharedReduction(Board board) {
        super(board);
        slots = Data.of(board.memory);
        combines = true;
    }

    static boolean suits(int ranks, long bytes) {
        return ranks > 2 && bytes * ranks >= LEAST_WORK;
    }

    @Override
    void plan(Collective call) {
        super.plan(call);
        writes = true;
        long units = Math.min(Math.ceilDiv(block / unit, size), board.layout.piece(size) / unit);
        share = (int) units * unit;
        chunk = share * size;
        stride = (share + Layout.LINE - 1) & -Layout.LINE;
    }

    @Override
    void write(long step, long from, int length) {
        for (int peer = 0; peer < size && peer * share < length; peer++) {
            if (peer != rank) {
                input.pack(from + (long) peer * share, board.memory, at(rank, peer, step), lengthOf(peer, length));
            }
        }
    }

    @Override
    void combine(long step, long from, int length) {
        if (rank * share < length) {
            long own = from + (long) rank * share;
            fold(rank, step, (long) rank * stride, input, own, slots, at(rank, rank, step), lengthOf(rank, length));
        }
    }

    @Override
    void read(long step, long from, int length) {
        for (int peer = 0; source == EVERYBODY && peer < size && peer * share < length; peer++) {
            output.unpack(from + (long) peer * share, board.memory, at(peer, peer, step), lengthOf(peer, length));
        }
    }

    private long at(int writer, int owner, long step) {
        return slot(writer, step) + (long) owner * stride;
    }

    private int lengthOf(int owner, int length) {
        return Math.min(share, length - owner * share);
    }
}
