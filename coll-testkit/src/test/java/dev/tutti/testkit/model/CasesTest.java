package dev.tutti.testkit.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CasesTest {
    /** They differ at most in their last bits. */
    private static final Set<ModelOp> SUMS = EnumSet.of(ModelOp.SUM, ModelOp.EXACT_SUM);

    @ParameterizedTest
    @EnumSource(names = "BARRIER", mode = EnumSource.Mode.EXCLUDE)
    void theSweepsHaveEveryOpOnEveryTypeAndEveryTypeDerived(Kind kind) {
        for (CommunicatorKind communicator : Cases.communicatorKinds(kind, 2)) {
            List<Case> cases = sweeps(kind, communicator);

            assertThat(Cases.missingFrom(cases.stream()
                            .filter(test -> !test.derived() && test.count() > 0)
                            .toList()))
                    .isEmpty();
            if (Case.reduces(kind)) {
                assertThat(cases.stream().map(Case::arithmetic)).containsAll(Arithmetic.ALL);
            }
            assertThat(cases.stream()
                            .filter(Case::derived)
                            .map(test -> test.arithmetic().type()))
                    .contains(PredefinedType.values());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT", "DOUBLE"})
    void theValuesShowAnExactSumThatRoundsOnTheWay(PredefinedType type) {
        Case test = new Cases(Kind.ALLREDUCE, 3, CommunicatorKind.WORLD, 1)
                .any()
                .withArithmetic(new Arithmetic(type, ModelOp.EXACT_SUM))
                .withCount(49);
        Model model = new Model(test, 0);
        long[] rounded = fold(model, new Arithmetic(type, ModelOp.SUM), 0, 3);
        assertThat(model.firstWrongValue(model.expected(0, 0, 0).orElseThrow(), rounded))
                .isNotNegative();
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
                    boolean mayAgree = (ranks > 2 && other.type() == PredefinedType.BOOLEAN)
                            || EnumSet.of(arithmetic.op(), other.op()).equals(SUMS);
                    if (other.op() != ModelOp.USER_ELEMENTS && !mayAgree) {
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
        List<long[]> operands =
                IntStream.range(from, to).mapToObj(rank -> model.sent(rank, 0)).toList();
        return arithmetic.op().reduce(arithmetic.type(), operands);
    }

    private static List<Case> sweeps(Kind kind, CommunicatorKind communicator) {
        return IntStream.rangeClosed(2, Cases.MOST_RANKS)
                .boxed()
                .flatMap(ranks -> new Cases(kind, ranks, communicator, 1).sweep().stream())
                .toList();
    }
}
