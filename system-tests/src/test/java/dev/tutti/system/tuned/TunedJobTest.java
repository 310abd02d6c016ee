package dev.tutti.system.tuned;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Tutti;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunedJobTest {
    private static final String RULES = "coll_tuned_dynamic_rules_filename";

    /** Not associative, so that the result shows how an algorithm brackets the ranks. */
    private static final Op MINUS = Op.ofLongs((left, right) -> left - right);

    private static final long IN_PAIRS = (1 - 10) - (100 - 1000);
    private static final long IN_A_ROW = 1 - 10 - 100 - 1000;

    private static final Op JOIN_DIGITS = Op.ofLongs((left, right) -> Long.parseLong(left + "" + right));

    @TempDir
    Path folder;

    private static long difference(Communicator world, int count) {
        long[] data = new long[count];
        Arrays.fill(data, Math.powExact(10L, world.rank()));
        world.allreduce(Data.of(data), MINUS);
        return data[0];
    }

    private String file(String text) throws IOException {
        return Files.writeString(folder.resolve("rules"), text).toString();
    }

    @Test
    void theForcedAlgorithmIsTheOneThatRuns() {
        assertThat(Tutti.builder().set("coll", "^shm").run(4, world -> difference(world, 1)))
                .containsOnly(IN_PAIRS);
        assertThat(Tutti.builder().set("coll_tuned_allreduce_algorithm", "1").run(4, world -> difference(world, 1)))
                .containsOnly(IN_A_ROW);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 2 1 4 2  0 1 0 0  16 3 0 0",
                "{\"collectives\": {\"allreduce\": [{\"rules\": [{\"msg_size_max\": 15, \"alg\": \"basic_linear\"},]}]}}"
            })
    void aRulesFileSwitchesAlgorithmAtItsThreshold(String rules) throws IOException {
        assertThat(Tutti.builder()
                        .set("coll", "^shm")
                        .set(RULES, file(rules))
                        .run(4, world -> List.of(difference(world, 1), difference(world, 2))))
                .containsOnly(List.of(IN_A_ROW, IN_PAIRS));
    }

    @Test
    void aBrokenRulesFileIsRefusedBeforeAnyRankStarts() throws IOException {
        String broken = file("1\n2 1\n4 1\n0 3 0");
        AtomicInteger started = new AtomicInteger();
        assertThatThrownBy(() -> Tutti.builder().set(RULES, broken).run(2, _ -> started.incrementAndGet()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(broken + ":4: the file ends where a rule's segment size should be");
        assertThat(started).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
    void bcastSegmentsDoNotDependOnARanksDatatype(int algorithm) {
        int[] expected = IntStream.range(0, 3000).toArray();
        List<int[]> received = Tutti.builder()
                .set("coll_tuned_bcast_algorithm", Integer.toString(algorithm))
                .set("coll_tuned_bcast_algorithm_segmentsize", "1001")
                .run(4, world -> {
                    int[] data = world.rank() == 0 ? expected.clone() : new int[3000];
                    Datatype whole = Datatype.contiguous(3000, Datatype.INT);
                    world.bcast(world.rank() == 0 ? Data.of(data).as(1, whole) : Data.of(data), 0);
                    return data;
                });
        assertThat(received).hasSize(4).allSatisfy(data -> assertThat(data).isEqualTo(expected));
    }

    @Test
    void aForcedRingGivesWayToRankOrderAndTheLogSaysWhy() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream before = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            Tutti.builder()
                    .set("coll_tuned_allreduce_algorithm", "ring")
                    .set("coll_base_verbose", "1")
                    .execute(5, TunedJobTest::joinDigitsInEveryForm);
        } finally {
            System.setErr(before);
        }
        assertThat(log.toString(UTF_8))
                .contains("ring is passed over, because the op does not commute", "recursive_doubling is chosen");
    }

    private static void joinDigitsInEveryForm(Communicator world) {
        long[] digit = new long[8];
        Arrays.fill(digit, world.rank() + 1);
        long[][] results = new long[4][digit.length];
        world.allreduce(Data.of(digit), Data.of(results[0]), JOIN_DIGITS);
        world.start(Collective.allreduce(Data.of(digit), Data.of(results[1]), JOIN_DIGITS))
                .await();
        try (PersistentRequest again =
                world.persistent(Collective.allreduce(Data.of(digit), Data.of(results[2]), JOIN_DIGITS))) {
            again.start();
            again.await();
        }
        world.reduce(Data.of(digit), Data.of(results[3]), JOIN_DIGITS, 3);
        for (int form = 0; form < (world.rank() == 3 ? 4 : 3); form++) {
            assertThat(results[form]).containsOnly(12345);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
    void everyAllreduceGivesAllRanksTheSameBitsOnEveryRun(int algorithm) {
        Tutti.Builder job = Tutti.builder().set("coll_tuned_allreduce_algorithm", Integer.toString(algorithm));
        Tutti.RankFunction<List<Long>> sum = world -> {
            double[] data = new double[9];
            Arrays.fill(data, new double[] {1e16, 1, -1e16, 1}[world.rank()]);
            world.allreduce(Data.of(data), Op.SUM);
            return Arrays.stream(data).mapToObj(Double::doubleToRawLongBits).toList();
        };
        List<List<Long>> first = job.run(4, sum);
        assertThat(first).containsOnly(first.getFirst()).isEqualTo(job.run(4, sum));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPluginsAlgorithmRunsWhenForcedOrNamedInARule(boolean forced) throws IOException {
        Star star = new Star();
        Tutti.Builder job = Tutti.builder().component(new Stars(List.of(star)));
        job = forced ? job.set("coll_tuned_bcast_algorithm", "Star") : job.set(RULES, file("1 7 1 2 1 0 star 0 0"));
        List<Integer> received = job.run(3, world -> {
            int[] data = {world.rank()};
            world.bcast(Data.of(data), 2);
            return data[0];
        });
        assertThat(received).containsExactly(2, 2, 2);
        assertThat(star.plans).hasValue(3);
    }

    private record Stars(List<Algorithm> algorithms) implements AlgorithmComponent {
        @Override
        public String name() {
            return "stars";
        }

        @Override
        public String description() {
            return "Adds a bcast.";
        }
    }

    private static final class Star implements Algorithm {
        final AtomicInteger plans = new AtomicInteger();

        @Override
        public Kind kind() {
            return Kind.BCAST;
        }

        @Override
        public String name() {
            return "star";
        }

        @Override
        public String description() {
            return "The root sends to one rank after the other.";
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            plans.incrementAndGet();
            if (!shape.isRoot()) {
                schedule.round().receive(shape.output(), shape.root());
                return;
            }
            for (int step = 1; step < shape.size(); step++) {
                schedule.round().send(shape.output(), (shape.root() + step) % shape.size());
            }
        }
    }
}
