package dev.tutti.coll.shm;

import dev.tutti.Collective;

/** Gather and allgather: each rank writes its block once, and each receiver copies all out. */
final class Collection extends Pattern {
    Collection(Board board) {
        super(board);
    }

    @Override
    void plan(Collective call) {
        boolean receives = !(call instanceof Collective.Gather gather) || gather.root() == rank;
        writes = !receives || !(call instanceof Collective.Gather);
        source = receives ? EVERYBODY : NOBODY;
        cut(receives && inPlace ? input.bytes() / size : input.bytes(), 1, 1);
    }

    @Override
    void write(long step, long from, int length) {
        input.pack(inPlace && source == EVERYBODY ? rank * block + from : from, board.memory, slot(rank, step), length);
    }

    @Override
    void read(long step, long from, int length) {
        for (int peer = 0; source == EVERYBODY && peer < size; peer++) {
            if (peer != rank) {
                output.unpack(peer * block + from, board.memory, slot(peer, step), length);
            } else if (!inPlace) {
                input.copyTo(from, output, rank * block + from, length);
            }
        }
    }
}
