package dev.tutti.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.examples.SparkIteration;
import dev.tutti.examples.SparkKMeans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A standalone cluster on loopback: a master, three workers, and an executor process on each. */
@Tag("slow")
@Timeout(400)
class SparkClusterTest {
    private static JavaSparkContext spark;

    @BeforeAll
    @Timeout(400)
    static void startCluster() throws IOException {
        // Workers look for an installation; the executors get its jars from the class path instead.
        Path home = Path.of(System.getenv("SPARK_HOME"));
        Files.createDirectories(home.resolve("jars"));
        spark = new JavaSparkContext(new SparkConf()
                .setMaster("local-cluster[3,1,768]")
                .setAppName("tutti")
                .set("spark.ui.enabled", "false")
                .set("spark.executor.memory", "768m")
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.executor.extraJavaOptions", "-XX:+UseSerialGC")
                .set("spark.scheduler.barrier.maxConcurrentTasksCheck.interval", "1s")
                .set("spark.scheduler.barrier.maxConcurrentTasksCheck.maxFailures", "300"));
    }

    @AfterAll
    static void stopCluster() {
        spark.close();
    }

    private static JavaRDD<Integer> threeTasks() {
        return spark.parallelize(List.of(1, 2, 3), 3);
    }

    @Test
    void kMeansGivesTheKnownAnswer() {
        String digits = Path.of("../../examples/data/digits.csv")
                .toAbsolutePath()
                .normalize()
                .toUri()
                .toString();
        assertThat(SparkKMeans.run(spark, digits, 3, 10))
                .containsExactly("passes 14", "inertia 1167859.384", "sizes 179 120 89 178 163 370 181 199 164 154");
    }

    @Test
    void eachPartitionIsARankInAProcessOfItsOwn() {
        List<long[]> seen = TuttiSpark.<Integer, long[]>mapPartitions(
                        threeTasks(),
                        (world, rows) -> List.of(new long[] {
                                    world.rank(),
                                    rows.next(),
                                    ProcessHandle.current().pid()
                                })
                                .iterator())
                .collect();
        assertThat(seen)
                .extracting(row -> List.of(row[0], row[1]))
                .containsExactly(List.of(0L, 1L), List.of(1L, 2L), List.of(2L, 3L));
        assertThat(seen).extracting(row -> row[2]).doesNotHaveDuplicates();
    }

    @Test
    void aKilledExecutorFailsTheSurvivorsAndTheRetryIsANewJob(@TempDir Path notes) {
        String folder = notes.toString();
        List<Integer> sums = TuttiSpark.<Integer, Integer>mapPartitions(threeTasks(), (world, _) -> {
                    world.allreduce(world.rank() + 1, Op.SUM);
                    if (world.rank() == 1 && TaskContext.get().stageAttemptNumber() == 0) {
                        Runtime.getRuntime().halt(137);
                    }
                    try {
                        return List.of(world.allreduce(world.rank() + 1, Op.SUM))
                                .iterator();
                    } catch (RankFailedException e) {
                        Files.writeString(Path.of(folder, "rank " + world.rank() + " lost " + e.rank()), "");
                        throw e;
                    }
                })
                .collect();
        assertThat(sums).containsExactly(6, 6, 6);
        assertThat(notes.toFile().list()).containsExactlyInAnyOrder("rank 0 lost 1", "rank 2 lost 1");
    }

    @Test
    void aCancelledStageGivesItsSlotsBackThoughItsRanksWaitForEachOther(@TempDir Path notes)
            throws InterruptedException {
        String folder = notes.toString();
        Future<List<Integer>> stuck = TuttiSpark.<Integer, Integer>mapPartitions(threeTasks(), (world, rows) -> {
                    world.barrier();
                    Files.writeString(Path.of(folder, "rank " + world.rank()), "");
                    world.recv(Data.empty(), (world.rank() + 1) % 3, 0);
                    return rows;
                })
                .collectAsync();
        while (!Stream.of(0, 1, 2).allMatch(rank -> Files.exists(notes.resolve("rank " + rank)))) {
            assertThat(stuck).isNotDone();
            Thread.sleep(50);
        }

        stuck.cancel(true);

        assertThat(TuttiSpark.<Integer, Integer>mapPartitions(
                                threeTasks(),
                                (world, rows) -> List.of(world.allreduce(rows.next(), Op.SUM))
                                        .iterator())
                        .collect())
                .containsExactly(6, 6, 6);
    }

    /** With {@code -Diterations=21} this is the manual's benchmark. */
    @Test
    void anAllreduceAndTreeAggregateEndWithTheSameModel() {
        SparkIteration times = SparkIteration.measure(spark, 3, 1_000_000, Integer.getInteger("iterations", 2));
        System.out.println(times);
        assertThat(List.of(times.allreduceMillis(), times.treeAggregateMillis()))
                .allMatch(millis -> millis > 0);
    }
}
