package dev.tutti.examples;

import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.spark.TuttiSpark;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Times one iteration of an algorithm whose model is a vector: every partition makes a vector from the model, and their
 * sum is the next model. Spark does that with a broadcast and {@code treeAggregate}, Tutti with an allreduce.
 *
 * @param allreduceMillis the median with Tutti
 * @param treeAggregateMillis the median without
 */
public record SparkIteration(double allreduceMillis, double treeAggregateMillis) {
    /** Measures both ways, and checks that they end with the same model. */
    public static SparkIteration measure(JavaSparkContext spark, int ranks, int length, int iterations) {
        JavaRDD<Integer> partitions = spark.parallelize(Collections.nCopies(ranks, 1), ranks);
        double[] model = new double[length];
        double[] millis = new double[iterations];
        for (int i = 0; i < iterations; i++) {
            long start = System.nanoTime();
            Broadcast<double[]> shared = spark.broadcast(model);
            model = partitions
                    .map(_ -> step(shared.value()))
                    .treeAggregate(new double[0], SparkIteration::add, SparkIteration::add);
            shared.destroy(false);
            millis[i] = (double) (System.nanoTime() - start) / 1e6;
        }
        double expected = model[length - 1];
        List<Double> medians = TuttiSpark.<Integer, Double>mapPartitions(partitions, (world, _) -> {
                    double[] own = new double[length];
                    double[] times = new double[iterations];
                    for (int i = 0; i < iterations; i++) {
                        long start = System.nanoTime();
                        own = step(own);
                        world.allreduce(Data.of(own), Op.SUM);
                        times[i] = (double) (System.nanoTime() - start) / 1e6;
                    }
                    if (own[length - 1] != expected) {
                        throw new IllegalStateException(own[length - 1] + " is not Spark's " + expected);
                    }
                    return List.of(median(times)).iterator();
                })
                .collect();
        return new SparkIteration(Collections.max(medians), median(millis));
    }

    private static double[] step(double[] model) {
        return Arrays.stream(model).map(value -> value + 1).toArray();
    }

    private static double[] add(double[] sum, double[] more) {
        for (int i = 0; i < Math.min(sum.length, more.length); i++) {
            sum[i] += more[i];
        }
        return sum.length == 0 ? more : sum;
    }

    private static double median(double[] values) {
        return Arrays.stream(values)
                .sorted()
                .skip(values.length / 2)
                .findFirst()
                .orElseThrow();
    }
}
