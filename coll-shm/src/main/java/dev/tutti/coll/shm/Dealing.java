package dev.tutti.coll.shm;

import dev.tutti.Collective;

/**
 * Scatter and alltoall: a sender's slot has a piece for each other rank. A chunk is written before it is read, so the
 * in-place form needs no copy.
 */
final class Dealing extends Pattern {
    private boolean scatters;

    Dealing(Board board) {
        super(board);
        dealt = true;
    }

    @Override
    void plan(Collective call) {
        if (call instanceof Collective.Scatter scatter) {
            scatters = true;
            writes = scatter.root() == rank;
            source = writes ? NOBODY : scatter.root();
        } else {
            scatters = false;
            writes = true;
            source = EVERYBODY;
        }
        cut(writes ? input.bytes() / size : output.bytes(), size - 1, 1);
    }

    @Override
    void write(long step, long from, int length) {
        for (int peer = 0; peer < size; peer++) {
            if (peer != rank) {
                input.pack(peer * block + from, board.memory, piece(rank, peer, step), length);
            }
        }
    }

    @Override
    void read(long step, long from, int length) {
        if (writes && !inPlace) {
            input.copyTo(rank * block + from, output, scatters ? from : rank * block + from, length);
        }
        if (source == EVERYBODY) {
            for (int peer = 0; peer < size; peer++) {
                if (peer != rank) {
                    output.unpack(peer * block + from, board.memory, piece(peer, rank, step), length);
                }
            }
        } else if (source != NOBODY) {
            output.unpack(from, board.memory, piece(source, rank, step), length);
        }
    }
}
