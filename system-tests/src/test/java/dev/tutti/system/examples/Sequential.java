package dev.tutti.system.examples;

import java.util.Arrays;
import java.util.List;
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

    /** Returns the mean loss and the number of rows that are right, after so many steps of gradient descent. */
    static double[] softmax(List<String> lines, int epochs) {
        double[][] x = lines.stream()
                .map(line -> Arrays.stream((line + ",16").split(","))
                        .mapToDouble(cell -> Double.parseDouble(cell) / 16)
                        .toArray())
                .toArray(double[][]::new);
        int[] labels = Arrays.stream(x)
                .mapToInt(row -> greatest(IntStream.range(0, 10)
                        .mapToDouble(c -> 2 * dot(row, x[c]) - dot(x[c], x[c]))
                        .toArray()))
                .toArray();
        double[][] weights = new double[10][65];
        double[] outcome = {};
        for (int epoch = 0; epoch <= epochs; epoch++) {
            double[][] old = Arrays.stream(weights).map(double[]::clone).toArray(double[][]::new);
            outcome = new double[2];
            for (int i = 0; i < x.length; i++) {
                double[] row = x[i];
                double[] odds = Arrays.stream(old)
                        .mapToDouble(w -> Math.exp(dot(w, row)))
                        .toArray();
                double total = Arrays.stream(odds).sum();
                outcome[0] -= Math.log(odds[labels[i]] / total) / x.length;
                outcome[1] += greatest(odds) == labels[i] ? 1 : 0;
                for (int c = 0; c < 10; c++) {
                    for (int j = 0; j < row.length; j++) {
                        weights[c][j] -= (odds[c] / total - (c == labels[i] ? 1 : 0)) * row[j] / x.length;
                    }
                }
            }
        }
        return outcome;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += a[j] * b[j];
        }
        return sum;
    }

    private static int greatest(double[] values) {
        return IntStream.range(0, values.length).reduce(0, (a, b) -> values[b] > values[a] ? b : a);
    }
}
