package dev.tutti;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Factors a number of ranks into the lengths of a grid, as {@code MPI_Dims_create} does. */
final class GridDimensions {
    private final int[] divisors;
    private final int[] trial;
    private int[] best;

    private GridDimensions(int product, int count) {
        divisors = IntStream.rangeClosed(1, (int) Math.sqrt(product))
                .filter(divisor -> product % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, product / divisor))
                .distinct()
                .sorted()
                .toArray();
        trial = new int[count];
        best = new int[0];
        search(0, product, product);
    }

    /** Replaces each 0 by a factor. The factors descend, and the largest and smallest are as close as can be. */
    static int[] balance(int ranks, int[] dimensions) {
        if (ranks < 1) {
            throw new BadArgumentException("ranks", ranks + " is below 1.");
        }
        int fixed = productOfFixed(dimensions);
        int free = (int) Arrays.stream(dimensions).filter(length -> length == 0).count();
        if (ranks % fixed != 0 || (free == 0 && fixed != ranks)) {
            throw new BadArgumentException(
                    "dimensions",
                    "no grid " + Arrays.toString(dimensions) + " holds exactly " + ranks
                            + " ranks. Give 0 for a length that may be chosen.");
        }
        int[] result = dimensions.clone();
        int[] factors = free == 0 ? new int[0] : new GridDimensions(ranks / fixed, free).best;
        int next = 0;
        for (int i = 0; i < result.length; i++) {
            if (result[i] == 0) {
                result[i] = factors[next++];
            }
        }
        return result;
    }

    /** Returns the product of the lengths that are not 0. */
    static int productOfFixed(int[] dimensions) {
        long product = 1;
        for (int length : dimensions) {
            product *= length == 0 ? 1 : length;
            if (product < 0 || product > Integer.MAX_VALUE) {
                throw new BadArgumentException(
                        "dimensions", Arrays.toString(dimensions) + " has a negative length, or too many ranks.");
            }
        }
        return (int) product;
    }

    // Trials come in lexical order, so of two with the same spread the one with the smaller leading factors stays.
    private void search(int index, int rest, int largest) {
        if (rest == 1) {
            Arrays.fill(trial, index, trial.length, 1);
            if (best.length == 0 || spread(trial) < spread(best)) {
                best = trial.clone();
            }
        } else if (index < trial.length) {
            for (int divisor : divisors) {
                if (divisor > 1 && divisor <= largest && rest % divisor == 0) {
                    trial[index] = divisor;
                    search(index + 1, rest / divisor, divisor);
                }
            }
        }
    }

    private static int spread(int[] descending) {
        return descending[0] - descending[descending.length - 1];
    }
}
