package dev.tutti.base.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.stack.ScheduleCost;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgorithmCatalogueTest {
    @Test
    void reductionsHaveOpenMpisNamesAndNumbers() {
        assertThat(names(Kind.ALLREDUCE))
                .isEqualTo(
                        "basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner allgather_reduce"
                                + " circulant recursive_multiplying");
        assertThat(names(Kind.REDUCE))
                .isEqualTo("linear chain pipeline binary binomial in-order_binary rabenseifner knomial");
        assertThat(names(Kind.REDUCE_SCATTER))
                .isEqualTo("non-overlapping recursive_halving ring butterfly recursive_doubling pairwise circulant");
        assertThat(names(Kind.REDUCE_SCATTER_BLOCK))
                .isEqualTo("basic_linear recursive_doubling recursive_halving butterfly pairwise circulant");
        assertThat(names(Kind.SCAN)).isEqualTo("linear recursive_doubling");
        assertThat(names(Kind.EXSCAN)).isEqualTo("linear recursive_doubling");
    }

    @Test
    void aCirculantPhaseTakesLogRoundsAndSendsEachOtherBlockOnce() {
        for (int size = 2; size <= 70; size++) {
            int log = 32 - Integer.numberOfLeadingZeros(size - 1);
            for (Kind kind : List.of(Kind.ALLGATHER, Kind.REDUCE_SCATTER_BLOCK, Kind.ALLREDUCE)) {
                int phases = kind == Kind.ALLREDUCE ? 2 : 1;
                Shape shape = Shape.of(kind, size, kind == Kind.ALLREDUCE ? 8L * size : 8);
                ScheduleCost cost = ScheduleCost.of(AlgorithmCatalogue.named(kind, "circulant"), shape);
                assertThat(cost.rounds()).isEqualTo((long) phases * log);
                assertThat(cost.bytes()).isEqualTo(phases * 8L * (size - 1));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"64, 4, 3", "64, 8, 2", "12, 4, 2", "27, 3, 3", "7, 7, 1", "13, 4, 4", "1000, 4, 7", "1000, 10, 3"})
    void recursiveMultiplyingTakesARoundForEachFactorAndTwoToFold(int size, int radix, int rounds) {
        Shape shape = Shape.of(Kind.ALLREDUCE, size, 8).withOptions(Options.DEFAULT.withRadix(radix));
        assertThat(ScheduleCost.of(AlgorithmCatalogue.named(Kind.ALLREDUCE, "recursive_multiplying"), shape)
                        .rounds())
                .isEqualTo(rounds);
    }

    @Test
    void aPipelineOfMillionsOfSegmentsIsOneStep() {
        Shape shape = Shape.of(Kind.REDUCE, 4, 1L << 32).withRank(1).withOptions(Options.DEFAULT.withSegmentSize(1024));
        assertThat(Schedule.of(AlgorithmCatalogue.of(Kind.REDUCE).get(2), shape).steps())
                .singleElement()
                .isInstanceOfSatisfying(
                        Step.Pipeline.class, loop -> assertThat(loop.rounds()).isGreaterThan(1L << 22));
    }

    @Test
    void anOptionChangesASchedulePreciselyIfTheAlgorithmDeclaresIt() {
        Map<Options.Key, Options> changes = Map.of(
                Options.Key.SEGMENT_SIZE, Options.DEFAULT.withSegmentSize(16),
                Options.Key.TREE_FANOUT, Options.DEFAULT.withTreeFanout(2),
                Options.Key.CHAIN_FANOUT, Options.DEFAULT.withChainFanout(2),
                Options.Key.MAX_REQUESTS, Options.DEFAULT.withMaxRequests(2),
                Options.Key.RADIX, Options.DEFAULT.withRadix(2));
        for (Kind kind : Kind.values()) {
            for (Algorithm algorithm : AlgorithmCatalogue.of(kind)) {
                Shape eight = Shape.of(kind, 8, 1024);
                Shape shape = algorithm.obstacle(eight).isEmpty() ? eight : Shape.of(kind, 2, 1024);
                List<Step> plain = Schedule.of(algorithm, shape).steps();
                assertThat(changes.keySet())
                        .as("%s", algorithm)
                        .filteredOn(key -> !Schedule.of(algorithm, shape.withOptions(changes.get(key)))
                                .steps()
                                .equals(plain))
                        .containsExactlyInAnyOrderElementsOf(algorithm.usedOptions());
            }
        }
    }

    @Test
    void readingAnUndeclaredOptionIsRefusedWithTheFix() {
        Algorithm borrower = new NamedAlgorithm(Kind.BCAST, "borrower", "Declares no option.") {
            @Override
            public void plan(Shape shape, Schedule.Builder schedule) {
                AlgorithmCatalogue.named(Kind.BCAST, "pipeline").plan(shape, schedule);
            }
        };
        assertThatThrownBy(() -> Schedule.of(borrower, Shape.of(Kind.BCAST, 4, 8)))
                .hasMessageContainingAll("borrower reads the segment size", "Options.Key.SEGMENT_SIZE");
    }

    @Test
    void aMisspeltNameGetsTheNearestOne() {
        assertThatThrownBy(() -> AlgorithmCatalogue.named(Kind.ALLREDUCE, "rign"))
                .hasMessageContaining("Did you mean \"ring\"?");
    }

    private static String names(Kind kind) {
        return AlgorithmCatalogue.of(kind).stream().map(Algorithm::name).collect(Collectors.joining(" "));
    }
}
