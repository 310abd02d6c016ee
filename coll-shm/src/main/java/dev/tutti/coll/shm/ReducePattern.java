package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.jit.NotInlined;

/** Reduce, allreduce and the scans, for few ranks or bytes: each receiver reduces straight out of the others' slots. */
class ReducePattern extends Pattern {
    Op op = Op.SUM;
    int unit;

    /** The rank whose operand the others are joined to. Ranks that must get the same bits use the same one. */
    private int pivot;

    ReducePattern(ShmSlots slots) {
        super(slots);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        pivot = rank;
        if (call instanceof Collective.Allreduce allreduce) {
            op = allreduce.op();
            writes = true;
            readFrom(0, size);
            pivot = size > 2 ? 0 : rank;
        } else if (call instanceof Collective.Reduce reduce) {
            op = reduce.op();
            writes = reduce.root() != rank;
            readFrom(0, writes ? 0 : size);
        } else {
            op = ((Collective.Reduction) call).op();
            writes = rank < size - 1;
            pivot = call instanceof Collective.Scan ? rank : rank - 1;
            readFrom(0, pivot + 1);
        }
        unit = op.unit(input.type());
        cut(input.bytes(), 1, unit);
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        if (endOfSources == 0) {
            return;
        }
        long from = index * chunk;
        int length = length(from);
        if (pivot != rank) {
            payloads.get(payload(pivot, step), output, from, length);
        } else if (endOfSources == 1 && input != output) {
            input.copyTo(from, output, from, length);
        }
        fold(pivot, endOfSources, step, 0, pivot == rank ? input : output, from, output, from, length);
        if (size == 2 && !inline && (rank == 1 || endOfSources == 2)) {
            release(step, payload(1 - rank, step), length);
        }
    }

    @Override
    void unbind() {
        super.unbind();
        op = Op.SUM;
    }

    /**
     * Joins the operands of the ranks below {@code end} to one rank's, outwards: first the lower ones on the left, then
     * the higher ones on the right. That keeps them in rank order.
     *
     * @param at where the operands lie in their slots
     */
    @NotInlined
    final void fold(
            int pivot, int end, long step, int at, Data first, long firstAt, Data target, long targetAt, int length) {
        Data sum = first;
        long sumAt = firstAt;
        for (int i = 1; i < end; i++) {
            int peer = i <= pivot ? pivot - i : i;
            payloads.reduce(
                    payload(peer, step) + at, op, input.type(), peer < pivot, sum, sumAt, target, targetAt, length);
            sum = target;
            sumAt = targetAt;
        }
    }
}
