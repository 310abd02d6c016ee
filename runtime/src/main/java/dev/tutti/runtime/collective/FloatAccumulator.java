package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.reduction.Kernel;

/** Applies a predefined op to numbers of half precision as floats. */
final class FloatAccumulator implements Accumulator {
    private final Op op;
    private final boolean averages;
    private final float[] totals;
    private final float[] operands;
    private int rows;

    FloatAccumulator(Op op, int mostColumns) {
        averages = op.signature() == Op.AVG.signature();
        this.op = averages ? Op.SUM : op;
        totals = new float[Math.max(mostColumns, Kernel.LONG_LOOP)];
        operands = new float[totals.length];
    }

    @Override
    public void begin(Data row) {
        row.convertTo(like(row, totals));
        rows = 1;
    }

    @Override
    public void add(Data row) {
        row.convertTo(like(row, operands));
        // The whole arrays, whatever lies beyond the row, so that the op's loop is never short.
        op.apply(Data.of(operands), Data.of(totals));
        rows++;
    }

    @Override
    public void round(Data row) {
        if (averages) {
            System.arraycopy(totals, 0, operands, 0, (int) row.count());
            like(row, operands).divide(rows);
        }
        like(row, averages ? operands : totals).convertTo(row);
    }

    private static Data like(Data row, float[] values) {
        return Data.of(values, 0, (int) row.count());
    }
}
