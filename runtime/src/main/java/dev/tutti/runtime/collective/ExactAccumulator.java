package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.reduction.Rounding;
import dev.tutti.reduction.Superaccumulators;
import java.util.Arrays;

/**
 * Sums without rounding. A column's sum is held by two doubles: the rounded sum, and the sum of the rounding errors. That
 * is nearly always enough. A term that they cannot take exactly goes to {@link Superaccumulators}, which are slower.
 */
final class ExactAccumulator implements Accumulator {
    private final double[] sums;
    private final double[] errors;
    private final double[] staged;
    private final Superaccumulators spill;
    private final boolean[] spilled;

    ExactAccumulator(int mostColumns) {
        sums = new double[mostColumns];
        errors = new double[mostColumns];
        staged = new double[mostColumns];
        spill = new Superaccumulators(mostColumns);
        spilled = new boolean[mostColumns];
    }

    @Override
    public void begin(Data row) {
        row.convertTo(Data.of(sums, 0, (int) row.count()));
        Arrays.fill(errors, 0);
        Arrays.fill(spilled, false);
        spill.clear();
    }

    @Override
    public void add(Data row) {
        int columns = (int) row.count();
        row.convertTo(Data.of(staged, 0, columns));
        for (int i = 0; i < columns; i++) {
            double sum = sums[i] + staged[i];
            double error = Rounding.error(sums[i], staged[i], sum);
            double allErrors = errors[i] + error;
            if (Rounding.isExact(errors[i], error, allErrors)) {
                sums[i] = sum;
                errors[i] = allErrors;
            } else {
                spill.add(i, staged[i]);
                spilled[i] = true;
            }
        }
    }

    @Override
    public void round(Data row) {
        int columns = (int) row.count();
        boolean roundedAgain = row.type() != Datatype.DOUBLE;
        for (int i = 0; i < columns; i++) {
            // Subtracting 0.0 keeps a sum of -0.0, which adding it would not.
            double nearest = sums[i] - (0 - errors[i]);
            if (spilled[i]) {
                staged[i] = roundSpilled(i, roundedAgain);
            } else {
                staged[i] =
                        roundedAgain ? Rounding.toOdd(nearest, Rounding.error(sums[i], errors[i], nearest)) : nearest;
            }
        }
        Data.of(staged, 0, columns).convertTo(row);
    }

    private double roundSpilled(int column, boolean toOdd) {
        spill.add(column, sums[column]);
        spill.add(column, errors[column]);
        sums[column] = 0;
        errors[column] = 0;
        double nearest = spill.get(column);
        if (!toOdd || !Double.isFinite(nearest)) {
            return nearest;
        }
        spill.add(column, -nearest);
        sums[column] = nearest;
        return Rounding.toOdd(nearest, spill.get(column));
    }
}
