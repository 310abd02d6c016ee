package dev.tutti;

import static dev.tutti.reduction.Superaccumulators.PLACES;

import dev.tutti.reduction.Rounding;
import dev.tutti.reduction.Superaccumulators;
import java.util.Arrays;

/**
 * An array of sums of doubles that never round. So they do not depend on the order of their terms, nor on how the terms
 * were dealt to ranks: a program that {@linkplain #add adds} its share and then calls {@link
 * Collectives#allreduce(ExactSums)} gets the same bits on any number of ranks.
 *
 * <p>Each sum takes 16 bytes. Reducing them takes about 32 more, and 8 for each factor of 2<sup>32</sup> between the least
 * and the greatest term of all. Only one thread at a time may use it, even for different sums.
 */
public final class ExactSums {
    private static final int BYPASSED_TERMS = 255;

    // A sum has three parts: what plain addition gives, the sum of its rounding errors, and the terms that those two
    // doubles cannot take exactly. The doubles are the faster, and hold terms whose magnitudes lie within some 40 bits.
    private final double[] sums;
    private final double[] errors;
    private final Superaccumulators rest;

    /** How many more terms go straight to the rest. Where terms often end there, trying first costs more than it saves. */
    private int bypassing;

    /** Makes so many sums, all 0. */
    public ExactSums(int length) {
        if (length < 0) {
            throw new BadArgumentException("length", length + " is negative");
        }
        sums = new double[length];
        errors = new double[length];
        rest = new Superaccumulators(length);
    }

    /** Returns the number of sums. */
    public int length() {
        return sums.length;
    }

    /**
     * Adds a term to one sum.
     *
     * @throws IndexOutOfBoundsException if there is no such sum
     */
    public void add(int index, double term) {
        double sum = sums[index] + term; // This checks the index for both ways.
        if (bypassing > 0) {
            bypassing--;
            rest.add(index, term);
            return;
        }
        double error = Rounding.error(sums[index], term, sum);
        double allErrors = errors[index] + error;
        if (Rounding.isExact(errors[index], error, allErrors)) {
            sums[index] = sum;
            errors[index] = allErrors;
        } else {
            rest.add(index, term);
            bypassing = BYPASSED_TERMS;
        }
    }

    /**
     * Returns the double nearest to one sum, and of two the even one. A sum that is 0 gives 0.0, and one that is too large
     * gives an infinity. Terms that are infinite or NaN count as they do for {@code +}.
     *
     * @throws IndexOutOfBoundsException if there is no such sum
     */
    public double get(int index) {
        if (sums[index] != 0 || errors[index] != 0) {
            if (rest.get(index) == 0) {
                return sums[index] + errors[index];
            }
            moveToRest(index);
        }
        return rest.get(index);
    }

    /** Sets all sums to 0. */
    public void clear() {
        Arrays.fill(sums, 0);
        Arrays.fill(errors, 0);
        rest.clear();
    }

    /** The ranks agree on the places of the digits that any of them uses, and then add those as integers, which is exact. */
    void allreduce(Collectives ranks) {
        if (ranks instanceof Intercommunicator) {
            throw new BadArgumentException("sums", "are reduced in place, which an intercommunicator cannot do");
        }
        int length = sums.length;
        for (int index = 0; index < length; index++) {
            moveToRest(index);
        }
        int[] most = new int[PLACES + 2];
        for (int place = 0; place < PLACES; place++) {
            most[place] = rest.shorten(place) ? 1 : 0;
        }
        most[PLACES] = length;
        most[PLACES + 1] = -length;
        ranks.allreduce(Data.of(most), Op.MAX);
        if (most[PLACES] != -most[PLACES + 1]) {
            throw new BadArgumentException(
                    "sums",
                    "are " + -most[PLACES + 1] + " on one rank and " + most[PLACES]
                            + " on another. Give every rank's ExactSums the same length");
        }
        long[][] used = new long[PLACES][];
        int count = 0;
        for (int place = 0; place < PLACES; place++) {
            if (most[place] != 0) {
                used[count++] = rest.place(place);
            }
        }
        ranks.allreduce(Data.of(Arrays.copyOf(used, count)), Op.SUM);
    }

    private void moveToRest(int index) {
        rest.add(index, sums[index]);
        rest.add(index, errors[index]);
        sums[index] = 0;
        errors[index] = 0;
    }
}
