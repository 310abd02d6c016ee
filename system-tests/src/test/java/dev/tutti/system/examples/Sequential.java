package dev.tutti.system.examples;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The examples' problems, solved in one thread without Tutti. */
final class Sequential {
    private Sequential() {}

    /** Returns the mean temperature, and the greatest change in the last step. */
    static double[] heat(int side, int steps) {
        double[][] plate = new double[side + 2][side + 2];
        for (double[] row : plate) {
            row[0] = 100;
        }
        double sum = 0;
        double change = 0;
        for (int step = 0; step < steps; step++) {
            double[][] old = Arrays.stream(plate).map(double[]::clone).toArray(double[][]::new);
            sum = 0;
            change = 0;
            for (int i = 1; i <= side; i++) {
                for (int j = 1; j <= side; j++) {
                    plate[i][j] = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4;
                    sum += plate[i][j];
                    change = Math.max(change, Math.abs(plate[i][j] - old[i][j]));
                }
            }
        }
        return new double[] {sum / side / side, change};
    }

    static long sortChecksum(int count) {
        long[] keys = LongStream.range(0, count)
                .map(i -> new SplittableRandom(i).nextLong(1_000_000_000))
                .sorted()
                .toArray();
        return IntStream.range(0, count).mapToLong(i -> i * keys[i]).sum();
    }
}
