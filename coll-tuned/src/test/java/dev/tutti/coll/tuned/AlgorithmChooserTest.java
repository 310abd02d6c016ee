package dev.tutti.coll.tuned;

import static dev.tutti.Collective.Kind.ALLGATHER;
import static dev.tutti.Collective.Kind.ALLGATHERV;
import static dev.tutti.Collective.Kind.ALLREDUCE;
import static dev.tutti.Collective.Kind.ALLTOALL;
import static dev.tutti.Collective.Kind.BARRIER;
import static dev.tutti.Collective.Kind.BCAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.mca.McaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlgorithmChooserTest {
    private static final String RULES = "dynamic_rules_filename";
    private static final String SAMPLES = "src/test/resources/rules/";

    @TempDir
    Path folder;

    private String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rules", ""), text)
                .toString();
    }

    /** Returns the number of sends in each round. */
    private static List<Integer> sends(AlgorithmChoice verdict, Shape shape) {
        List<Integer> sends = new ArrayList<>();
        for (Step step : Schedule.of(verdict.algorithm(), shape.withOptions(verdict.options()))
                .unrolled()) {
            if (step instanceof Step.Round round) {
                sends.add(round.sends().size());
            }
        }
        return sends;
    }

    @ParameterizedTest
    @CsvSource({"127, ignore", "128, ignore", "127, scatter_allgather", "128, scatter_allgather"})
    void aBcastOfFewerElementsThanRanksDoesNotTurnLinear(int ranks, String forced) {
        Shape shape = Shape.of(BCAST, ranks, 4);
        AlgorithmChoice verdict = new Setup("bcast_algorithm", forced).choose(shape);
        for (int rank = 0; rank < ranks; rank++) {
            assertThat(sends(verdict, shape.withRank(rank)).stream()
                            .mapToInt(n -> n)
                            .sum())
                    .isLessThanOrEqualTo(14);
        }
        if (!forced.equals("ignore")) {
            assertThat(verdict.reasons().getFirst())
                    .contains("scatter_allgather is passed over", ranks + " parts", "coll_tuned_bcast_algorithm");
        }
    }

    @Test
    void anAlltoallRuleIsComparedWithBlockTimesRanks() {
        Setup setup = new Setup(RULES, SAMPLES + "classic-1.conf");
        assertThat(setup.choose(Shape.of(ALLTOALL, 4, 255)).reasons())
                .singleElement()
                .asString()
                .contains("linear is chosen", "classic-1.conf:7 ", "1020 B");
        assertThat(setup.choose(Shape.of(ALLTOALL, 4, 256)).reasons())
                .singleElement()
                .asString()
                .contains("pairwise is chosen", "classic-1.conf:8 ", "1024 B");
    }

    /** On 4 ranks, with blocks of 96 bytes and elements of 8. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            ALLGATHER, 0, 384
            ALLGATHERV, 1, 96
            ALLREDUCE, 2, 96
            ALLTOALL, 3, 384
            BCAST, 7, 96
            EXSCAN, 8, 32
            GATHER, 9, 384
            REDUCE, 11, 96
            REDUCE_SCATTER, 12, 384
            REDUCE_SCATTER_BLOCK, 13, 384
            SCAN, 14, 32
            SCATTER, 15, 384
            """)
    void eachCollectiveHasItsOwnMeaningOfMessageSizeOnEveryRank(Kind kind, int id, int bytes) throws IOException {
        Setup setup =
                new Setup(RULES, file("1 " + id + " 1 2 3 0 1 0 0\n" + bytes + " 2 0 0\n" + (bytes + 1) + " 1 0 0"));
        for (int rank = 0; rank < 4; rank++) {
            Shape shape = Shape.of(kind, 4, 96).withOp(8, true).withRank(rank).withInPlace(rank == 0);
            assertThat(setup.choose(shape).accepted().reason()).contains(":2 (", "is " + bytes + " B");
        }
    }

    @Test
    void theLimitOnRequestsIsTheParametersUnlessTheRuleHasItsOwn() throws IOException {
        Shape shape = Shape.of(ALLTOALL, 6, 8);
        String limit = "alltoall_algorithm_max_requests";
        AlgorithmChoice version1 = new Setup(limit, "2", RULES, file("1 3 1 6 1 0 4 0 0")).choose(shape);
        AlgorithmChoice version2 = new Setup(limit, "2", RULES, SAMPLES + "classic-2.conf").choose(shape);
        assertThat(version1.options().maxRequests()).isEqualTo(2);
        assertThat(sends(version1, shape)).containsExactly(2, 2, 1);
        assertThat(version2.options().maxRequests()).isEqualTo(4);
        assertThat(sends(version2, shape)).containsExactly(4, 1);
    }

    @Test
    void optionsComeFromTheParametersForAForcedAlgorithmAndFromARuleForItsOwn() {
        Shape shape = Shape.of(BCAST, 16, 65536 + 1);
        Setup forced = new Setup("bcast_algorithm", "2", "bcast_algorithm_chain_fanout", "5");
        assertThat(sends(forced.choose(shape), shape)).containsExactly(5);
        Setup ruled = new Setup(RULES, SAMPLES + "classic-1.conf", "bcast_algorithm_chain_fanout", "5");
        assertThat(sends(ruled.choose(shape), shape)).containsExactly(3, 3, 3);
        Setup wide = new Setup("bcast_algorithm", "knomial", "bcast_algorithm_knomial_radix", "8");
        assertThat(sends(wide.choose(shape), shape)).containsExactly(1 + 7);
    }

    @Test
    void aForcedAlgorithmComesBeforeTheFileAndTheFileBeforeTheSelector() throws IOException {
        String rules = file("1 6 2  3 1 0 tree 0 0  5 1 0 0 0 0");
        Setup setup = new Setup("barrier_algorithm", "two_proc", RULES, rules, "selector", "ompi");
        assertThat(setup.algorithm(Shape.of(BARRIER, 2, 0))).isEqualTo("two_proc");
        assertThat(setup.algorithm(Shape.of(BARRIER, 4, 0))).isEqualTo("tree");
        assertThat(setup.algorithm(Shape.of(BARRIER, 5, 0))).isEqualTo("linear");
        assertThat(new Setup("barrier_algorithm", "ompi_doublering", RULES, rules).algorithm(Shape.of(BARRIER, 4, 0)))
                .isEqualTo("double_ring");
    }

    @Test
    void aSelectorMayBeNamedForOneCollective() {
        Setup setup = new Setup("selector", "mpich", "barrier_algorithm", "OMPI", "allgatherv_algorithm", "default");
        assertThat(setup.algorithm(Shape.of(BARRIER, 4, 0))).isEqualTo("linear");
        assertThat(setup.algorithm(Shape.of(BCAST, 4, 8))).isEqualTo("binomial");
        assertThat(setup.algorithm(Shape.of(ALLGATHERV, 4, 8))).isEqualTo("default");
    }

    @Test
    void aRuleForOnePlacementSkipsTheOthers() {
        Setup setup = new Setup(RULES, SAMPLES + "rules.json");
        Shape shape = Shape.of(ALLREDUCE, 4, 512);
        assertThat(setup.choose(shape, 1).algorithm().name()).isEqualTo("segmented_ring");
        assertThat(setup.choose(shape, 2).accepted().reason()).contains("default.rules");
        assertThat(setup.choose(shape, 4).accepted().reason()).contains("default.rules");
    }

    @Test
    void onlyRanksWithAHostEachGetTheRulesForThatPlacement() {
        Setup setup = new Setup();
        Shape shape = Shape.of(ALLREDUCE, 12, 65_536);
        assertThat(setup.choose(shape, 1).algorithm().name()).isEqualTo("circulant");
        assertThat(setup.choose(shape.withOp(8, false), 1).algorithm().name()).isEqualTo("rabenseifner");
        assertThat(setup.choose(shape, 2).algorithm().name()).isEqualTo("rabenseifner");
        assertThat(setup.choose(Shape.of(ALLREDUCE, 12, 1 << 30), 1).algorithm().name())
                .isEqualTo("ring");
    }

    @Test
    void anAllgatherThatNeedsOtherRanksGivesWayToItsLikeAsInOpenMpi() {
        Shape shape = Shape.of(ALLGATHER, 5, 8);
        assertThat(new Setup("allgather_algorithm", "rdb").algorithm(shape)).isEqualTo("bruck");
        assertThat(new Setup("allgather_algorithm", "neighbor").algorithm(shape))
                .isEqualTo("ring");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "ompi", "mpich"})
    void everyCallGetsAnAlgorithmThatCanRunItAndTheSameOnAllRanks(String selector) {
        Setup setup = new Setup("selector", selector);
        for (Kind kind : AlgorithmTables.KINDS) {
            for (int ranks : List.of(2, 3, 4, 6, 17, 64, 130, 1024)) {
                for (long bytes : List.of(0L, 8L, 8L << 10, 1L << 20, 1L << 33)) {
                    for (boolean commutes : List.of(true, false)) {
                        Shape shape = Shape.of(kind, ranks, bytes).withOp(8, commutes);
                        AlgorithmChoice verdict = setup.choose(shape.withInPlace(true));
                        assertThat(verdict.algorithm().obstacle(shape)).isEmpty();
                        assertThat(setup.choose(shape.withRank(ranks - 1))).isEqualTo(verdict);
                    }
                }
            }
        }
    }

    @Test
    void ranksWithUnequalBlocksChooseAlike() {
        Setup setup = new Setup();
        Shape shape = Shape.of(ALLGATHERV, 3, 0).withBlocks(new long[] {0, 3 * 8192, 0});
        assertThat(IntStream.range(0, 3).mapToObj(rank -> setup.algorithm(shape.withRank(rank))))
                .containsOnly("ring");
    }

    @Test
    void aWrongNameIsRefusedWithTheNearestAndTheTable() {
        assertThatThrownBy(() -> new Setup("allreduce_algorithm", "rign"))
                .isInstanceOf(McaException.class)
                .hasMessageContainingAll("--mca", "Did you mean \"ring\"?", "rabenseifner", "also 6, rab", "mpich");
    }

    @Test
    void aBrokenFileIsRefusedWithTheConfiguration() throws IOException {
        String broken = file("1\n2 1\n4 1\n0 99 0 0\n");
        assertThatThrownBy(() -> new Setup(RULES, broken))
                .isInstanceOf(McaException.class)
                .hasMessageContaining(broken + ":4: allreduce algorithm \"99\": no such algorithm");
    }

    @Test
    void ranksCompareWhatSettingsMeanAndNotHowTheyAreSpelt() throws IOException {
        Setup one = new Setup("allreduce_algorithm", "4", RULES, file("1 7 1 2 1 0 6 0 0"));
        Setup same = new Setup(
                "allreduce_algorithm", "LR", RULES, file("1\n7 1 2 1\n0 binomial 0 0"), "use_dynamic_rules", "1");
        Setup other = new Setup("allreduce_algorithm", "4", RULES, file("1 7 1 2 1 0 5 0 0"));
        assertThat(one.compared()).isEqualTo(same.compared()).isNotEqualTo(other.compared());
    }

    @Test
    void anOptionThatIsSetToItsDefaultOverridesTheSelectorAndIsCompared() {
        Shape shape = Shape.of(Kind.GATHER, 128, 1 << 20);
        Setup unset = new Setup();
        Setup zero = new Setup("gather_algorithm_segmentsize", "0");
        assertThat(unset.choose(shape).options().segmentSize()).isPositive();
        assertThat(zero.choose(shape).options().segmentSize()).isZero();
        assertThat(zero.isUserChosen(shape)).isTrue();
        assertThat(zero.compared()).isNotEqualTo(unset.compared());

        Setup ignore = new Setup("gather_algorithm", "0");
        assertThat(ignore.isUserChosen(shape)).isFalse();
        assertThat(ignore.compared()).isEqualTo(unset.compared());
    }

    @Test
    void withoutDynamicRulesNothingIsForcedAndWhatWasSetIsNamed() {
        Setup off = new Setup(
                "use_dynamic_rules",
                "0",
                "allreduce_algorithm",
                "nonoverlapping",
                "bcast_algorithm_segmentsize",
                "12",
                RULES,
                SAMPLES + "classic-1.conf");
        for (Kind kind : List.of(ALLREDUCE, BCAST, ALLTOALL)) {
            Shape shape = Shape.of(kind, 4, 256).withOp(8, true);
            assertThat(off.choose(shape)).hasToString(new Setup().choose(shape).toString());
            assertThat(off.isUserChosen(shape)).isFalse();
        }
        assertThat(off.warnings())
                .singleElement()
                .asString()
                .contains("use_dynamic_rules", "nonoverlapping", "segmentsize", "classic-1.conf");
        Setup onlyOff = new Setup("use_dynamic_rules", "0");
        assertThat(onlyOff.warnings()).isEmpty();
        assertThat(onlyOff.compared()).isNotEqualTo(new Setup().compared());
    }

    @Test
    void aRulesFileMayBeAResource() {
        assertThat(new Setup(RULES, "classpath:/rules/rules.json").compared())
                .isEqualTo(new Setup(RULES, SAMPLES + "rules.json").compared());
        assertThatThrownBy(() -> new Setup(RULES, "classpath:absent.json"))
                .hasMessageContaining("no resource \"absent.json\"");
    }
}
