package dev.tutti.testkit.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.algorithm.inter.InterAlgorithms;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the symbolic checker on every algorithm that Tutti ships. */
@Execution(ExecutionMode.CONCURRENT)
class BuiltInAlgorithmsTest {
    static Stream<Algorithm> catalogue() {
        return Arrays.stream(Kind.values()).flatMap(kind -> AlgorithmCatalogue.of(kind).stream());
    }

    static Stream<Algorithm> betweenGroups() {
        return InterAlgorithms.kinds().stream().map(InterAlgorithms::of);
    }

    @ParameterizedTest
    @MethodSource("catalogue")
    void everyAlgorithmIsRightForSmallGroups(Algorithm algorithm) {
        int ran = 0;
        for (int size = 1; size <= 17; size++) {
            ran += Checker.check(algorithm, size, size <= 9 ? SampleCalls.CYCLE : 2);
        }
        assertThat(ran).isGreaterThanOrEqualTo(SampleCalls.CYCLE / 2);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("catalogue")
    void everyAlgorithmIsRightForEveryGroupSize(Algorithm algorithm) {
        int ran = 0;
        for (int size = 1; size <= 24; size++) {
            ran += Checker.check(algorithm, size, size <= 9 ? 3 * SampleCalls.CYCLE : SampleCalls.CYCLE);
        }
        // The larger groups share out the cycle. Each also gets its first call, which the most algorithms can run.
        for (int size = 25; size <= 64; size++) {
            for (int trial : new int[] {0, 1 + size % 19, 1 + (size + 9) % 19}) {
                ran += Checker.check(algorithm, SampleCalls.intracommunicator(algorithm.kind(), size, trial)) ? 1 : 0;
            }
        }
        ran += Checker.check(algorithm, 127, 2) + Checker.check(algorithm, 258, 1);
        // A million messages take seconds, so an algorithm in which all ranks talk to all stops earlier.
        if (Checker.check(algorithm, 64, 1) == 1 && messages(algorithm, 64) < 64 * 32) {
            ran += Checker.check(algorithm, 1000, 1) == 1 ? 1 : Checker.check(algorithm, 1024, 1);
        }
        assertThat(ran).isGreaterThanOrEqualTo(SampleCalls.CYCLE);
    }

    @ParameterizedTest
    @MethodSource("betweenGroups")
    void everyIntercommunicatorAlgorithmIsRightForGroupsOfUnequalSize(Algorithm algorithm) {
        int[] sizes = {1, 2, 3, 4, 7, 17};
        for (int size : sizes) {
            for (int remoteSize : sizes) {
                for (int trial = 0; trial < 10; trial++) {
                    assertThat(Checker.check(
                                    algorithm,
                                    SampleCalls.intercommunicator(algorithm.kind(), size, remoteSize, trial)))
                            .isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFirstAlgorithmRunsEveryShape(Kind kind) {
        assertThat(Checker.check(AlgorithmCatalogue.of(kind).getFirst(), 7, SampleCalls.CYCLE))
                .isEqualTo(SampleCalls.CYCLE);
    }

    private static long messages(Algorithm algorithm, int size) {
        long messages = 0;
        for (Shape shape : SampleCalls.intracommunicator(algorithm.kind(), size, 0)) {
            for (Step step : Schedule.of(algorithm, shape).unrolled()) {
                messages += step instanceof Step.Round round ? round.sends().size() : 0;
            }
        }
        return messages;
    }
}
