package dev.tutti;

import static dev.tutti.Datatype.BOOLEAN;
import static dev.tutti.Datatype.DOUBLE;
import static dev.tutti.Datatype.FLOAT;
import static dev.tutti.Datatype.INT;
import static dev.tutti.Datatype.LONG;
import static dev.tutti.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

class OpTest {
    private static final List<Datatype> INTEGERS = List.of(Datatype.BYTE, Datatype.CHAR, Datatype.SHORT, INT, LONG);
    private static final Map<Op, LongBinaryOperator> LOGICAL = Map.of(
            Op.LAND, (a, b) -> a != 0 && b != 0 ? 1 : 0,
            Op.LOR, (a, b) -> a != 0 || b != 0 ? 1 : 0,
            Op.LXOR, (a, b) -> Math.abs(Long.signum(a)) ^ Math.abs(Long.signum(b)));
    private static final Map<Op, LongBinaryOperator> INTEGRAL = Map.of(
            Op.SUM,
            Long::sum,
            Op.PROD,
            (a, b) -> a * b,
            Op.MIN,
            Math::min,
            Op.MAX,
            Math::max,
            Op.BAND,
            (a, b) -> a & b,
            Op.BOR,
            (a, b) -> a | b,
            Op.BXOR,
            (a, b) -> a ^ b);
    private static final Map<Op, DoubleBinaryOperator> FLOATING =
            Map.of(Op.SUM, Double::sum, Op.PROD, (a, b) -> a * b, Op.MIN, Math::min, Op.MAX, Math::max);

    private final Random random = new Random(2);

    @Test
    void predefinedOpsFollowJavasArithmetic() {
        for (Datatype type : INTEGERS) {
            INTEGRAL.forEach((op, model) -> checkIntegers(op, type, model));
            LOGICAL.forEach((op, model) -> checkIntegers(op, type, model));
        }
        LOGICAL.forEach((op, model) -> checkIntegers(op, BOOLEAN, model));
        FLOATING.forEach((op, model) -> checkFloats(op, FLOAT, model));
        FLOATING.forEach((op, model) -> checkFloats(op, DOUBLE, model));
    }

    @Test
    void lambdasGetTheirOperandsInOrder() {
        checkIntegers(Op.ofBytes((a, b) -> a - b), Datatype.BYTE, (a, b) -> a - b);
        checkIntegers(Op.ofChars((a, b) -> a / (b + 1)), Datatype.CHAR, (a, b) -> a / (b + 1));
        checkIntegers(Op.ofShorts((a, b) -> a - b), Datatype.SHORT, (a, b) -> a - b);
        checkIntegers(Op.ofInts((a, b) -> a - b), INT, (a, b) -> a - b);
        checkIntegers(Op.ofLongs((a, b) -> a - b), LONG, (a, b) -> a - b);
        checkIntegers(Op.ofBooleans((a, b) -> a && !b), BOOLEAN, (a, b) -> a & ~b);
        checkFloats(Op.ofFloats((a, b) -> a - b), FLOAT, (a, b) -> a - b);
        checkFloats(Op.ofDoubles((a, b) -> a - b), DOUBLE, (a, b) -> a - b);
    }

    @Test
    void everyMixOfKindsGivesTheSameResultAlsoInPlace() {
        Op general = Op.of((in, inOut, count, _) -> {
            for (int i = 0; i < count; i++) {
                inOut.setAtIndex(JAVA_DOUBLE, i, in.getAtIndex(JAVA_DOUBLE, i) - inOut.getAtIndex(JAVA_DOUBLE, i));
            }
        });
        for (int count : new int[] {1, 3, 2500}) {
            byte[] a = floats(DOUBLE, count, i -> 3.0 * i + 1);
            byte[] b = floats(DOUBLE, count, i -> i + 0.5);
            checkAllKinds(Op.SUM, DOUBLE, a, b, floats(DOUBLE, count, i -> 4.0 * i + 1.5));
            checkAllKinds(Op.ofDoubles((x, y) -> x - y), DOUBLE, a, b, floats(DOUBLE, count, i -> 2.0 * i + 0.5));
            checkAllKinds(general, DOUBLE, a, b, floats(DOUBLE, count, i -> 2.0 * i + 0.5));
        }
    }

    @Test
    void nanAndNegativeZeroWinInEitherOrder() {
        for (int count : new int[] {1, 67}) {
            for (Datatype type : List.of(FLOAT, DOUBLE)) {
                byte[] nan = floats(type, count, _ -> Double.NaN);
                byte[] zero = floats(type, count, _ -> 0.0);
                byte[] negativeZero = floats(type, count, _ -> -0.0);
                check(Op.MAX, type, nan, zero, nan);
                check(Op.MAX, type, zero, nan, nan);
                check(Op.MIN, type, zero, negativeZero, negativeZero);
                check(Op.MIN, type, negativeZero, zero, negativeZero);
            }
        }
    }

    @Test
    void locationOpsKeepTheLeastIndexOfTheWinningValue() {
        double[] in = {1, 7, 5, 2, 3, 9, Double.NaN, 4, -0.0, 8};
        double[] least = {2, 0, 5, 6, 3, 1, 0, 0, 0.0, 1};
        double[] greatest = least.clone();
        Data pairs = Data.of(in).as(Datatype.DOUBLE_DOUBLE);
        Op.MINLOC.apply(pairs, Data.of(least).as(Datatype.DOUBLE_DOUBLE));
        Op.MAXLOC.apply(pairs, Data.of(greatest).as(Datatype.DOUBLE_DOUBLE));
        assertThat(least).isEqualTo(new double[] {1, 7, 5, 2, 3, 1, Double.NaN, 4, -0.0, 8});
        assertThat(greatest).isEqualTo(new double[] {2, 0, 5, 2, 3, 1, Double.NaN, 4, 0.0, 1});
    }

    @Test
    void everyPairTypeIsReducedAcrossStagingBoundaries() throws ReflectiveOperationException {
        for (String name :
                "SHORT_INT INT_INT LONG_INT FLOAT_INT DOUBLE_INT LONG_LONG FLOAT_FLOAT DOUBLE_DOUBLE".split(" ", -1)) {
            Datatype pair = Construction.parse(name).type();
            Datatype value = Construction.parse(name.split("_", -1)[0]).type();
            Datatype index = Construction.parse(name.split("_", -1)[1]).type();
            ByteBuffer[] buffers = new ByteBuffer[4];
            Arrays.setAll(buffers, _ -> buffer(pair, 1500));
            for (int i = 0; i < 1500; i++) {
                int[] a = {random.nextInt(-2, 2), random.nextInt(9)};
                int[] b = {random.nextInt(-2, 2), random.nextInt(9)};
                int[] earlier = a[1] < b[1] ? a : b;
                int[][] row = {
                    a, b, a[0] == b[0] ? earlier : a[0] < b[0] ? a : b, a[0] == b[0] ? earlier : a[0] > b[0] ? a : b
                };
                for (int j = 0; j < 4; j++) {
                    put(buffers[j], value, row[j][0]);
                    put(buffers[j], index, row[j][1]);
                }
            }
            check(Op.MINLOC, pair, written(buffers[0]), written(buffers[1]), written(buffers[2]));
            check(Op.MAXLOC, pair, written(buffers[0]), written(buffers[1]), written(buffers[3]));
        }
    }

    @Test
    void complexNumbersAddAndMultiply() {
        double[] product = {3, 4};
        float[] sum = {3, 4};
        Op.PROD.apply(
                Data.of(new double[] {1, 2}).as(Datatype.DOUBLE_COMPLEX),
                Data.of(product).as(Datatype.DOUBLE_COMPLEX));
        Op.SUM.apply(
                Data.of(new float[] {1, 2}).as(Datatype.FLOAT_COMPLEX),
                Data.of(sum).as(Datatype.FLOAT_COMPLEX));
        assertThat(product).containsExactly(-5, 10);
        assertThat(sum).containsExactly(4, 6);
    }

    @Test
    void generalOpSeesElementsAsANegativeBoundLaysThemOut() {
        Datatype ends = Datatype.indexedBlock(1, new int[] {1, -1}, INT);
        Op lowTimesHigh = Op.of((in, inOut, count, type) -> {
            for (int i = 0; i < count; i++) {
                long origin = type.origin(count) + i * type.extent();
                inOut.set(JAVA_INT, origin + 4, in.get(JAVA_INT, origin - 4) * inOut.get(JAVA_INT, origin + 4));
            }
        });
        int[] inOut = {10, 20, 30, 40, 50, 60};
        lowTimesHigh.apply(
                Data.of(new int[] {2, 0, 0, 3, 0, 0}, 1, 0).as(2, ends),
                Data.of(inOut, 1, 0).as(2, ends));
        assertThat(inOut).containsExactly(10, 20, 60, 40, 50, 180);
    }

    @Test
    void generalOpGetsWholeStructsWithTheirPadding() {
        MemoryLayout struct = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_INT, MemoryLayout.paddingLayout(4));
        Op countUp = Op.of((_, inOut, _, _) -> inOut.elements(struct).forEach(element -> element.set(JAVA_INT, 8, 7)));
        MemorySegment structs = Arena.ofAuto().allocate(struct, 3);
        Data data = Data.of(structs, Datatype.of(struct));
        countUp.apply(data, data);
        assertThat(structs.toArray(JAVA_INT)).containsExactly(0, 0, 7, 0, 0, 0, 7, 0, 0, 0, 7, 0);
    }

    @Test
    void lambdaMayItselfReduce() {
        Op nested = Op.ofDoubles((a, b) -> {
            double[] sum = {0, b};
            Op.SUM.apply(Data.of(new double[] {a}), Data.of(sum, 1, 1));
            return sum[1];
        });
        check(nested, DOUBLE, floats(DOUBLE, 9, i -> i), floats(DOUBLE, 9, _ -> 1), floats(DOUBLE, 9, i -> i + 1));
    }

    @Test
    void unitIsTheSmallestPieceAndMisfitsAreNamed() {
        Datatype mixed = Datatype.struct(new int[] {1, 1}, new long[] {0, 8}, DOUBLE, INT);
        assertThat(Op.SUM.unit(Datatype.vector(3, 2, 4, INT))).isEqualTo(4);
        assertThat(Op.MAXLOC.unit(Datatype.contiguous(2, Datatype.DOUBLE_INT))).isEqualTo(12);
        assertThat(Op.of((_, _, _, _) -> {}).unit(Datatype.contiguous(2, mixed)))
                .isEqualTo(24);
        assertRefused("op", "BAND is not defined on DOUBLE", () -> Op.BAND.unit(DOUBLE));
        assertRefused("op", "SUM is not defined on BOOLEAN", () -> Op.SUM.unit(BOOLEAN));
        assertRefused("op", "SUM is not defined on struct(", () -> Op.SUM.unit(mixed));
        assertRefused("op", "DOUBLE_DOUBLE", () -> Op.MINLOC.unit(DOUBLE));
        assertRefused(
                "op",
                "gcd is not defined on LONG",
                () -> Op.ofInts((a, _) -> a).named("gcd").unit(LONG));
        assertRefused("in", "does not match", () -> Op.SUM.apply(Data.of(new long[1]), Data.of(new double[1])));
        Data one = Data.of(new int[1]);
        assertRefused("length", "unit, 4", () -> Op.SUM.apply(INT, one, 0, one, 0, one, 0, 3));
    }

    @Test
    void userOpsCommuteOnlyWhenDeclaredTo() {
        Op op = Op.ofInts(Integer::sum);
        assertThat(op.commutative().isCommutative()).isTrue();
        assertThat(op.isCommutative()).isFalse();
    }

    private void checkIntegers(Op op, Datatype type, LongBinaryOperator model) {
        for (int count : new int[] {1, 67}) {
            ByteBuffer left = buffer(type, count);
            ByteBuffer right = buffer(type, count);
            ByteBuffer expected = buffer(type, count);
            for (int i = 0; i < count; i++) {
                put(expected, type, model.applyAsLong(put(left, type, integer()), put(right, type, integer())));
            }
            check(op, type, written(left), written(right), written(expected));
        }
    }

    private long integer() {
        return random.nextInt(4) == 0 ? 0 : random.nextLong();
    }

    private void checkFloats(Op op, Datatype type, DoubleBinaryOperator model) {
        double[] v = random.doubles(134, -9, 9)
                .map(x -> type == FLOAT ? (float) x : x)
                .toArray();
        check(
                op,
                type,
                floats(type, 67, i -> v[i]),
                floats(type, 67, i -> v[67 + i]),
                floats(type, 67, i -> model.applyAsDouble(v[i], v[67 + i])));
    }

    private static void check(Op op, Datatype type, byte[] a, byte[] b, byte[] expected) {
        check(List.of(Kind.ARRAY, Kind.NATIVE), op, type, a, b, expected);
    }

    private static void checkAllKinds(Op op, Datatype type, byte[] a, byte[] b, byte[] expected) {
        check(List.of(Kind.values()), op, type, a, b, expected);
    }

    private static void check(List<Kind> kinds, Op op, Datatype type, byte[] a, byte[] b, byte[] expected) {
        for (Kind leftKind : kinds) {
            for (Kind rightKind : kinds) {
                for (int t = -2; t < kinds.size(); t++) {
                    Data left = leftKind.holding(type, a);
                    Data right = rightKind.holding(type, b);
                    Data target =
                            t == -2 ? left : t == -1 ? right : kinds.get(t).holding(type, new byte[a.length]);
                    long cut = a.length / type.size() / 4 * type.size();
                    op.apply(type, left, 0, right, 0, target, 0, cut);
                    op.apply(type, left, cut, right, cut, target, cut, a.length - cut);
                    assertThat(Arrays.mismatch(Kind.packed(target), expected))
                            .as("%s on %s: %s, %s, target %d", op, type, leftKind, rightKind, t)
                            .isEqualTo(-1);
                }
                for (boolean onLeft : new boolean[] {true, false}) {
                    MemorySegment incoming = Arena.ofAuto().allocate(8L + a.length);
                    incoming.asSlice(8).copyFrom(MemorySegment.ofArray(onLeft ? a : b));
                    Data own = leftKind.holding(type, onLeft ? b : a);
                    Data target = rightKind.holding(type, new byte[a.length]);
                    op.apply(type, incoming, 8, onLeft, own, 0, target, 0, a.length);
                    op.apply(type, incoming, 8, onLeft, own, 0, own, 0, a.length);
                    assertThat(Arrays.mismatch(Kind.packed(target), expected))
                            .as("fused %s on %s", op, type)
                            .isEqualTo(-1);
                    assertThat(Arrays.mismatch(Kind.packed(own), expected))
                            .as("fused %s in place", op)
                            .isEqualTo(-1);
                }
            }
        }
    }

    private static byte[] floats(Datatype type, int count, IntToDoubleFunction value) {
        ByteBuffer buffer = buffer(type, count);
        for (int i = 0; i < count; i++) {
            if (type == FLOAT) {
                buffer.putFloat((float) value.applyAsDouble(i));
            } else {
                buffer.putDouble(value.applyAsDouble(i));
            }
        }
        return written(buffer);
    }

    private static ByteBuffer buffer(Datatype type, int count) {
        return ByteBuffer.allocate((int) type.size() * count).order(ByteOrder.nativeOrder());
    }

    private static byte[] written(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    /** Appends an integer, and returns it as the type holds it. */
    private static long put(ByteBuffer buffer, Datatype type, long value) {
        int at = buffer.position();
        return switch (type.toString()) {
            case "BOOLEAN" -> buffer.put((byte) (value & 1)).get(at);
            case "BYTE" -> buffer.put((byte) value).get(at);
            case "CHAR" -> buffer.putChar((char) value).getChar(at);
            case "SHORT" -> buffer.putShort((short) value).getShort(at);
            case "INT" -> buffer.putInt((int) value).getInt(at);
            case "FLOAT" -> (long) buffer.putFloat((float) value).getFloat(at);
            case "DOUBLE" -> (long) buffer.putDouble((double) value).getDouble(at);
            default -> buffer.putLong(value).getLong(at);
        };
    }
}
