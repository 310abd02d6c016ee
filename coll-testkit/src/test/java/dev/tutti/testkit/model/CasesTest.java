package dev.tutti.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CasesTest {
    @ParameterizedTest
    @EnumSource(names = "BARRIER", mode = EnumSource.Mode.EXCLUDE)
    void theSweepsHaveEveryOpOnEveryTypeAndEveryTypeDerived(Kind kind) {
        for (CommunicatorKind communicator : Cases.communicatorKinds(kind, 2)) {
            List<Case> cases = sweeps(kind, communicator);

            assertThat(Cases.missingFrom(cases.stream()
                            .filter(test -> !test.derived() && test.count() > 0)
                            .toList()))
                    .isEmpty();
            assertThat(cases.stream()
                            .filter(Case::derived)
                            .map(test -> test.arithmetic().type()))
                    .contains(PredefinedType.values());
        }
    }

    @Test
    void theValuesTellEachOpFromEveryOtherAndFromALostOperand() {
        for (Arithmetic arithmetic : Arithmetic.ALL) {
            for (int ranks : new int[] {2, Cases.MOST_RANKS}) {
                Case test = new Cases(Kind.ALLREDUCE, ranks, CommunicatorKind.WORLD, 1)
                        .any()
                        .withArithmetic(arithmetic)
                        .withCount(6 * ranks + 32);
                Model model = new Model(test, 0);
                long[] expected = model.expected(0, 0, 0).orElseThrow();
                for (Arithmetic other : Arithmetic.on(arithmetic.type())) {
                    // Among an odd number of booleans, LXOR and its negation agree.
                    if (other.op() != ModelOp.USER_ELEMENTS && !(ranks > 2 && other.type() == PredefinedType.BOOLEAN)) {
                        assertThat(model.firstWrongValue(expected, fold(model, other, 0, ranks)) < 0)
                                .as("%s in place of %s", other.op(), test)
                                .isEqualTo(other.equals(arithmetic));
                    }
                }
                assertThat(model.firstWrongValue(expected, fold(model, arithmetic, 1, ranks)))
                        .as("%s without rank 0", test)
                        .isNotNegative();
            }
        }
    }

    private static long[] fold(Model model, Arithmetic arithmetic, int from, int to) {
        long[] result = model.sent(to - 1, 0);
        for (int rank = to - 2; rank >= from; rank--) {
            arithmetic.op().combine(arithmetic.type(), model.sent(rank, 0), result);
        }
        return result;
    }

    private static List<Case> sweeps(Kind kind, CommunicatorKind communicator) {
        return IntStream.rangeClosed(2, Cases.MOST_RANKS)
                .boxed()
                .flatMap(ranks -> new Cases(kind, ranks, communicator, 1).sweep().stream())
                .toList();
    }
}
