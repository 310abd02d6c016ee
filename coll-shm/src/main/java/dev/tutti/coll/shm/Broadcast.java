package dev.tutti.coll.shm;

import dev.tutti.Collective;

/** Bcast: the root writes each chunk once, and all others copy it out. */
final class Broadcast extends Pattern {
    Broadcast(Board board) {
        super(board);
    }

    @Override
    void plan(Collective call) {
        int root = ((Collective.Bcast) call).root();
        writes = rank == root;
        source = writes ? NOBODY : root;
        cut(input.bytes(), 1, 1);
    }

    @Override
    void write(long step, long from, int length) {
        input.pack(from, board.memory, slot(rank, step), length);
    }

    @Override
    void read(long step, long from, int length) {
        if (!writes) {
            output.unpack(from, board.memory, slot(source, step), length);
        }
    }
}
