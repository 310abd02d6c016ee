package dev.tutti.testkit;

import static dev.tutti.testkit.WrongPluginsTest.failure;
import static dev.tutti.testkit.WrongPluginsTest.then;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Collective;
import dev.tutti.Collective.Allreduce;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Task;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;

/** Plugins that are wrong for one type or op, or lossy. They serve two ranks only, and must still meet every type. */
class WrongValuesTest {
    @Test
    void aPluginThatTakesOnlyLongerCallsMeetsEveryOpOnEveryType() throws Throwable {
        Set<String> met = ConcurrentHashMap.newKeySet();
        Conformance suite = onTwoRanks(Kind.ALLREDUCE, (context, call) -> {
            Task below = context.below().prepare(call);
            if (call.input().bytes() < 1000) {
                return below;
            }
            met.add(((Allreduce) call).op().name() + " " + typeOf(call));
            return then(below, () -> {});
        });
        for (DynamicTest test : suite.tests()) {
            test.getExecutable().execute();
        }

        Set<String> defined = new HashSet<>();
        for (Op op : constants(Op.class)) {
            for (Datatype type : constants(Datatype.class)) {
                // These reach the stack only as calls that move data.
                boolean gathered = op == Op.EXACT_SUM || type == Datatype.FLOAT16 || type == Datatype.BFLOAT16;
                if (!gathered && catchThrowable(() -> op.unit(type)) == null) {
                    defined.add(op.name() + " " + type);
                }
            }
        }
        assertThat(defined).hasSizeGreaterThan(80);
        assertThat(met).noneMatch(call -> call.contains("EXACT_SUM") || call.contains("FLOAT16"));
        assertThat(met).containsAll(defined).contains("Op.ofFloats FLOAT", "Op.ofBooleans BOOLEAN", "Op.of LONG");
    }

    @Test
    void droppedFractionsAreFound() {
        assertThat(failure(changingFloats(_ -> value -> (long) value), "allreduce"))
                .contains("allreduce on 2 ranks, 1 x FLOAT in a block, SUM");
    }

    @Test
    void charsThatAreComparedAsShortsAreFound() {
        Conformance suite = onTwoRanks(Kind.ALLREDUCE, (context, call) -> {
            Op signed = Op.ofChars((a, b) -> Math.max((short) a, (short) b));
            boolean wrong = typeOf(call) == Datatype.CHAR && ((Allreduce) call).op() == Op.MAX;
            return withOp(context, call, wrong ? signed : ((Allreduce) call).op());
        });
        assertThat(failure(suite, "allreduce")).contains("x CHAR in a block, MAX");
    }

    @Test
    void oneOpInPlaceOfAnotherIsFound() {
        Conformance suite = onTwoRanks(Kind.ALLREDUCE, (context, call) -> {
            Op op = ((Allreduce) call).op();
            return withOp(context, call, op == Op.LXOR && typeOf(call) != Datatype.BOOLEAN ? Op.BXOR : op);
        });
        assertThat(failure(suite, "allreduce")).contains("x INT in a block, LXOR");
    }

    @Test
    void aPairTypeThatLosesItsIndexIsFound() {
        Conformance suite = onTwoRanks(
                Kind.BCAST,
                (context, call) -> then(context.below().prepare(call), () -> {
                    if (typeOf(call) == Datatype.SHORT_INT
                            && context.rank() == 1
                            && call.output().count() > 0) {
                        Data.of(new byte[Integer.BYTES]).copyTo(0, call.output(), Short.BYTES, Integer.BYTES);
                    }
                }));
        assertThat(failure(suite, "bcast"))
                .contains("1 x SHORT_INT")
                .containsPattern("is \\(-?\\d+, 0\\), but should be");
    }

    @Test
    void aLossyPluginPassesWithinItsToleranceAndFailsBeyondIt() {
        Conformance suite = changingFloats(_ -> value -> Float.float16ToFloat(Float.floatToFloat16((float) value)));

        suite.tolerance(1e-3).sample(Kind.ALLREDUCE, 2, 100);
        assertThat(failure(suite.tolerance(1e-4), "allreduce")).contains("x FLOAT", "tolerance 1.0E-4");
    }

    @Test
    void aToleranceDoesNotExcuseRanksThatDiffer() {
        Conformance suite = changingFloats(rank -> value -> value * (1 + 1e-5 * rank));
        assertThatThrownBy(() -> suite.tolerance(0.01).sample(Kind.ALLREDUCE, 2, 100))
                .hasMessageContaining("last bits differ");
    }

    @Test
    void aToleranceThatWouldAcceptZerosIsRefused() {
        for (double tolerance : new double[] {1, -0.1, Double.NaN}) {
            assertThatThrownBy(() -> Conformance.ofStack().tolerance(tolerance))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("relative error");
        }
    }

    private static Conformance onTwoRanks(Kind kind, BiFunction<CollContext, Collective, Task> prepare) {
        return Conformance.of(new Plugin(kind, 100, ranks -> ranks == 2, prepare))
                .set("coll", "plugin,basic,self,inter");
    }

    /** Changes each float of an allreduce's result. */
    private static Conformance changingFloats(IntFunction<DoubleUnaryOperator> changeOnRank) {
        return onTwoRanks(
                Kind.ALLREDUCE,
                (context, call) -> then(context.below().prepare(call), () -> {
                    if (typeOf(call) == Datatype.FLOAT) {
                        float[] values = new float[(int) call.output().bytes() / Float.BYTES];
                        call.output().copyTo(Data.of(values));
                        for (int i = 0; i < values.length; i++) {
                            values[i] =
                                    (float) changeOnRank.apply(context.rank()).applyAsDouble(values[i]);
                        }
                        Data.of(values).copyTo(call.output());
                    }
                }));
    }

    private static Task withOp(CollContext context, Collective call, Op op) {
        return then(context.below().prepare(Collective.allreduce(call.input(), call.output(), op)), () -> {});
    }

    private static Datatype typeOf(Collective call) {
        return call.output().type().predefined().orElseThrow();
    }

    private static <T> List<T> constants(Class<T> type) throws IllegalAccessException {
        List<T> constants = new ArrayList<>();
        for (Field field : type.getFields()) {
            constants.add(type.cast(field.get(null)));
        }
        return constants;
    }
}
