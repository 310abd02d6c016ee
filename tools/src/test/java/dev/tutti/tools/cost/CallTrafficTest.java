package dev.tutti.tools.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.tools.cost.Network.Link;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallTrafficTest {
    private static final Link BETWEEN = new Link(1000, 2);
    private static final Link WITHIN = new Link(100, 0.5);

    /** The overhead is 50, a byte's reduction 0.25 and its copy 0.125. Each time is worked out in its row's comment. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # overhead, wire, latency, overhead: 50 + 1600 + 1000 + 50
            BCAST,     basic_linear,       2, 1, 800, 9999, 2700
            # the same within a host: 50 + 400 + 100 + 50
            BCAST,     basic_linear,       2, 2, 800, 9999, 600
            # the root's link is the limit: 50 + 4 * 1600 + 1000 + 50
            BCAST,     basic_linear,       5, 1, 800, 9999, 7500
            # the root's overhead is the limit: 4 * 50 + 16 + 1000 + 50
            BCAST,     basic_linear,       5, 1, 8,   9999, 1266
            # and so it is as it takes messages in: 50 + 16 + 1000 + 4 * 50
            GATHER,    basic_linear,       5, 1, 8,   9999, 1266
            # eager messages travel together: 50 + 3 * 1600 + 1000 + 50 + 200
            REDUCE,    linear,             4, 1, 800, 800,  6100
            # longer ones each wait for their receive: 50 + 3 * (1600 + 1000 + 50 + 200)
            REDUCE,    linear,             4, 1, 800, 799,  8600
            # a copy, then a swap: 100 + 50 + 1600 + 1000 + 50
            ALLGATHER, recursive_doubling, 2, 1, 800, 9999, 2800
            # two local rounds of 50 + 400 + 100 + 250, then four ranks share a link: 50 + 4 * 1600 + 1000 + 250
            ALLREDUCE, recursive_doubling, 8, 4, 800, 9999, 9300
            """)
    void eachFigureOfTheModelCounts(
            Kind kind, String name, int ranks, int ranksPerHost, long bytes, long eagerLimit, double nanos) {
        assertThat(Costs.nanos(kind, name, ranks, bytes, network(ranksPerHost, eagerLimit)))
                .isCloseTo(nanos, withinPercentage(1e-6));
    }

    @Test
    void segmentsOverlapAlongAPipeline() {
        Network plain = new Network(new Link(0, 1), WITHIN, rank -> rank, 0, Long.MAX_VALUE, 0, 0);
        CallTraffic traffic = CallTraffic.of(
                Costs.algorithm(Kind.BCAST, "pipeline"),
                Options.DEFAULT.withSegmentSize(100),
                Costs.call(Kind.BCAST, 8, 5000));

        // The first segment makes 7 hops, and the other 49 follow it.
        assertThat(traffic.nanosOn(plain)).isEqualTo((7 + 49) * 100);
    }

    @Test
    void resizingTheTrafficOfAnyBuiltInAlgorithmGivesTheTimeOfPlanningItAfresh() {
        int resized = 0;
        for (Kind kind : Kind.values()) {
            for (Algorithm algorithm : AlgorithmCatalogue.of(kind)) {
                for (int ranks : new int[] {2, 7, 12, 16, 21}) {
                    resized += compareResized(algorithm, Options.DEFAULT, ranks);
                    resized += compareResized(algorithm, Options.DEFAULT.withSegmentSize(512), ranks);
                }
            }
        }
        assertThat(resized).isGreaterThan(1000);
    }

    private static int compareResized(Algorithm algorithm, Options options, int ranks) {
        List<ModelCall> calls = LongStream.of(0, 3, 8, 8L * ranks, 200, 400, 64L * ranks, 2048, 4096)
                .mapToObj(bytes -> Costs.call(algorithm.kind(), ranks, bytes))
                .filter(call -> algorithm.obstacle(call.shape()).isEmpty())
                .toList();
        List<CallTraffic> planned = calls.stream()
                .map(call -> CallTraffic.of(algorithm, options, call))
                .toList();
        Network network = network(3, 300);
        int count = 0;
        for (int i = 1; i < calls.size(); i++) {
            Optional<CallTraffic> resized = planned.get(i - 1).resized(calls.get(i));
            double afresh = planned.get(i).nanosOn(network);
            if (resized.isPresent()) {
                assertThat(resized.get().nanosOn(network))
                        .as("%s, %s, %s", algorithm, options, calls.get(i))
                        .isCloseTo(afresh, withinPercentage(1e-6));
                count++;
            }
        }
        return count;
    }

    @Test
    void aPluginsTrafficIsNeverResized() {
        Algorithm copy = new Plugin(Costs.algorithm(Kind.BCAST, "binomial")::plan);
        assertThat(CallTraffic.of(copy, Options.DEFAULT, Costs.call(Kind.BCAST, 4, 8))
                        .resized(Costs.call(Kind.BCAST, 4, 16)))
                .isEmpty();
    }

    @Test
    void aWrongScheduleGetsNoTime() {
        assertRefused(
                "is not sent what it expects", (shape, plan) -> plan.round().send(shape.output(), 0));
        assertRefused(
                "is not sent what it expects", (shape, plan) -> plan.round().receive(shape.output(), 0));
        assertRefused(
                "is not sent what it expects",
                (shape, plan) -> plan.round()
                        .send(shape.output().slice(0, 4), 1 - shape.rank())
                        .receive(shape.output(), 1 - shape.rank()));
        assertRefused("rank 0 waits for ever", (shape, plan) -> {
            plan.round().receive(shape.output(), 1 - shape.rank());
            plan.round().send(shape.output(), 1 - shape.rank());
        });
    }

    @Test
    void aPipelineOfTooManySegmentsIsRefusedUnrolled() {
        Algorithm pipeline = Costs.algorithm(Kind.BCAST, "pipeline");
        ModelCall call = Costs.call(Kind.BCAST, 2, 1L << 40);
        assertThatThrownBy(() -> CallTraffic.of(pipeline, Options.DEFAULT.withSegmentSize(1), call))
                .isInstanceOf(CannotCostException.class)
                .hasMessageContaining("too many messages");
    }

    @Test
    void theAgendaGivesRanksInTheOrderOfAPriorityQueue() {
        Random random = new Random(1);
        double[] times = random.doubles(37).toArray();
        EventQueue events = new EventQueue(times.length);
        PriorityQueue<Double> model = new PriorityQueue<>();
        for (int rank = 0; rank < times.length; rank++) {
            events.add(rank, times[rank]);
            model.add(times[rank]);
        }
        for (int turn = 0; !model.isEmpty(); turn++) {
            int rank = events.removeEarliest();
            assertThat(times[rank]).isEqualTo(model.remove());
            if (turn < 2000) {
                times[rank] += random.nextInt(3) * random.nextDouble();
                events.add(rank, times[rank]);
                model.add(times[rank]);
            }
        }
        assertThat(events.isEmpty()).isTrue();
    }

    private static void assertRefused(String reason, BiConsumer<Shape, Schedule.Builder> plan) {
        assertThatThrownBy(() -> CallTraffic.of(new Plugin(plan), Options.DEFAULT, Costs.call(Kind.BCAST, 2, 8))
                        .nanosOn(network(1, 100)))
                .isInstanceOf(CannotCostException.class)
                .hasMessageContaining(reason);
    }

    private static Network network(int ranksPerHost, long eagerLimit) {
        return new Network(BETWEEN, WITHIN, rank -> rank / ranksPerHost, 50, eagerLimit, 0.25, 0.125);
    }

    private record Plugin(Kind kind, String name, String description, BiConsumer<Shape, Schedule.Builder> steps)
            implements Algorithm {
        Plugin(BiConsumer<Shape, Schedule.Builder> steps) {
            this(Kind.BCAST, "plugin", "", steps);
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            steps.accept(shape, schedule);
        }
    }
}
