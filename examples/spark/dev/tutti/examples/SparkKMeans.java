package dev.tutti.examples;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.spark.TuttiSpark;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Lloyd's k-means in one barrier stage: the passes are allreduces between executors, with no trip to the driver. */
public final class SparkKMeans {
    private SparkKMeans() {}

    /** Takes a CSV file of numbers, and the number of ranks. */
    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("k-means"))) {
            run(spark, args[0], Integer.parseInt(args[1]), 10).forEach(System.out::println);
        }
    }

    /** Returns the lines of the report. */
    public static List<String> run(JavaSparkContext spark, String file, int ranks, int k) {
        List<double[]> all = parse(file, spark.textFile(file).collect());
        if (all.size() < k) {
            throw new IllegalArgumentException(file + " has " + all.size() + " rows, but " + k + " are needed");
        }
        double[][] start = all.subList(0, k).toArray(double[][]::new);
        JavaRDD<double[]> rows = spark.parallelize(all, ranks);
        return TuttiSpark.<double[], String>mapPartitions(rows, (world, share) -> {
                    List<double[]> mine = new ArrayList<>();
                    share.forEachRemaining(mine::add);
                    List<String> report = cluster(world, mine, start.clone());
                    return (world.rank() == 0 ? report : List.<String>of()).iterator();
                })
                .collect();
    }

    /** Reads numbers with decimal points, between semicolons, tabs or commas. A first line without any is a header. */
    private static List<double[]> parse(String file, List<String> lines) {
        List<double[]> rows = new ArrayList<>();
        for (int n = 0; n < lines.size(); n++) {
            String line = lines.get(n).replaceAll("[\uFEFF\"]", "").strip();
            String[] cells = line.split(line.contains(";") ? ";" : line.contains("\t") ? "\t" : ",");
            if (line.matches("[,;]*")
                    || (n == 0 && Arrays.stream(cells).allMatch(cell -> cell.matches(" *\\p{L}.*")))) {
                continue;
            }
            String place = file + ", line " + (n + 1);
            rows.add(Arrays.stream(cells)
                    .mapToDouble(cell -> number(cell, place))
                    .toArray());
            if (cells.length != rows.getFirst().length) {
                throw new IllegalArgumentException(place + " is not as long as the first row");
            }
        }
        return rows;
    }

    private static double number(String cell, String place) {
        try {
            return new BigDecimal(cell.strip()).doubleValue();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(place + ": '" + cell + "' is not a number such as -1234.5", e);
        }
    }

    private static List<String> cluster(Communicator world, List<double[]> rows, double[][] centres) {
        int[] cluster = new int[rows.size()];
        Arrays.fill(cluster, -1);
        for (int pass = 1; ; pass++) {
            double[][] sums = new double[centres.length][centres[0].length];
            int[] sizes = new int[centres.length];
            double inertia = 0;
            boolean moved = false;
            for (int i = 0; i < rows.size(); i++) {
                double[] row = rows.get(i);
                int best = 0;
                for (int c = 1; c < centres.length; c++) {
                    best = distance(row, centres[c]) < distance(row, centres[best]) ? c : best;
                }
                moved |= best != cluster[i];
                cluster[i] = best;
                sizes[best]++;
                inertia += distance(row, centres[best]);
                Op.SUM.apply(Data.of(row), Data.of(sums[best]));
            }
            world.allreduce(Data.of(sums), Op.SUM);
            world.allreduce(Data.of(sizes), Op.SUM);
            if (!world.allreduce(moved, Op.LOR)) {
                return List.of(
                        "passes " + pass,
                        String.format(Locale.ROOT, "inertia %.3f", world.allreduce(inertia, Op.SUM)),
                        Arrays.stream(sizes).mapToObj(n -> " " + n).collect(Collectors.joining("", "sizes", "")));
            }
            for (int c = 0; c < centres.length; c++) {
                int size = sizes[c];
                centres[c] = size == 0
                        ? centres[c]
                        : Arrays.stream(sums[c]).map(sum -> sum / size).toArray();
            }
        }
    }

    private static double distance(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += (a[j] - b[j]) * (a[j] - b[j]);
        }
        return sum;
    }
}
