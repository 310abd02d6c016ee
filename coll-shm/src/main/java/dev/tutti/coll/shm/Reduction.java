package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;

/** Reduce and allreduce, for few ranks or bytes: each receiver reduces straight out of the others' slots. */
class Reduction extends Pattern {
    int unit;

    /** The rank that the operands are gathered around. Ranks that must get the same bits use the same one. */
    private int centre;

    Reduction(Board board) {
        super(board);
    }

    @Override
    void plan(Collective call) {
        op = ((Collective.Reduction) call).op();
        unit = op.unit(input.type());
        boolean toAll = call instanceof Collective.Allreduce;
        boolean receives = toAll || ((Collective.Reduce) call).root() == rank;
        writes = toAll || !receives;
        source = receives ? EVERYBODY : NOBODY;
        centre = toAll && size > 2 ? 0 : rank;
        cut(input.bytes(), 1, unit);
    }

    @Override
    void write(long step, long from, int length) {
        input.pack(from, board.memory, slot(rank, step), length);
    }

    @Override
    void read(long step, long from, int length) {
        if (source == NOBODY) {
            return;
        }
        if (centre != rank) {
            output.unpack(from, board.memory, slot(centre, step), length);
        }
        fold(centre, step, 0, centre == rank ? input : output, from, output, from, length);
    }

    /**
     * Joins the other ranks' operands to one rank's, outwards: first the lower ones on the left, then the higher ones
     * on the right. That keeps them in rank order.
     *
     * @param at where the operands lie in their slots
     */
    final void fold(int around, long step, long at, Data first, long firstAt, Data target, long targetAt, int length) {
        Data sum = first;
        long sumAt = firstAt;
        for (int i = 1; i < size; i++) {
            int peer = i <= around ? around - i : i;
            op.apply(
                    input.type(),
                    board.memory,
                    slot(peer, step) + at,
                    peer < around,
                    sum,
                    sumAt,
                    target,
                    targetAt,
                    length);
            sum = target;
            sumAt = targetAt;
        }
    }
}
