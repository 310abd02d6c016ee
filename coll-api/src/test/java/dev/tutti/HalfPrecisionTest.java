package dev.tutti;

import static dev.tutti.Datatype.BFLOAT16;
import static dev.tutti.Datatype.FLOAT16;
import static dev.tutti.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HalfPrecisionTest {
    private static float value(Datatype format, int bits) {
        return format == FLOAT16 ? Float.float16ToFloat((short) bits) : Float.intBitsToFloat(bits << 16);
    }

    private static Data halves(Datatype format, double... numbers) {
        Data halves = Data.of(new short[numbers.length]).as(format);
        Data.of(numbers).convertTo(halves);
        return halves;
    }

    private static double[] numbers(Data data) {
        double[] numbers = new double[(int) data.count()];
        data.convertTo(Data.of(numbers));
        return numbers;
    }

    @Test
    void everyNumberBecomesItsFloatAndComesBack() {
        for (Datatype format : List.of(FLOAT16, BFLOAT16)) {
            short[] all = new short[1 << 16];
            float[] expected = new float[all.length];
            for (int bits = 0; bits < all.length; bits++) {
                all[bits] = (short) bits;
                expected[bits] = value(format, bits);
            }
            float[] floats = new float[all.length];
            Data.of(all).as(format).convertTo(Data.of(floats));
            assertThat(floats).isEqualTo(expected);

            short[] back = new short[all.length];
            Data.of(floats).convertTo(Data.of(back).as(format));
            for (int bits = 0; bits < all.length; bits++) {
                floats[bits] = value(format, back[bits]);
            }
            assertThat(floats).isEqualTo(expected);
        }
    }

    @Test
    void aDoubleBetweenAnyTwoNumbersGoesToTheNearerAndATieToEven() {
        for (Datatype format : List.of(FLOAT16, BFLOAT16)) {
            int infinity = format == FLOAT16 ? 0x7C00 : 0x7F80;
            double[] between = new double[3 * infinity];
            double[] expected = new double[between.length];
            for (int bits = 0; bits < infinity; bits++) {
                double low = value(format, bits);
                double high = value(format, bits + 1);
                double tie = low + (bits + 1 < infinity ? high - low : low - value(format, bits - 1)) / 2;
                System.arraycopy(new double[] {Math.nextDown(tie), -tie, Math.nextUp(tie)}, 0, between, 3 * bits, 3);
                System.arraycopy(new double[] {low, bits % 2 == 0 ? -low : -high, high}, 0, expected, 3 * bits, 3);
            }
            assertThat(numbers(halves(format, between))).isEqualTo(expected);
            assertThat(numbers(halves(format, 1e300, -1e-300, Double.NaN)))
                    .isEqualTo(new double[] {Double.POSITIVE_INFINITY, -0.0, Double.NaN});
        }
    }

    @Test
    void aNanWithOnlyLowBitsStaysNan() {
        Data half = halves(BFLOAT16, 0, 0);
        Data.of(new float[] {Float.intBitsToFloat(0x7F80_0001), Float.intBitsToFloat(-1)})
                .convertTo(half);
        assertThat(numbers(half)).isEqualTo(new double[] {Double.NaN, Double.NaN});
    }

    @Test
    void opsTreatThemAsNumbersAndNotAsShorts() {
        for (Datatype format : List.of(FLOAT16, BFLOAT16)) {
            double[][] expected = {{-5, 2}, {6, 0.75}, {-3, 0.5}, {-2, 1.5}};
            List<Op> ops = List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX);
            for (int i = 0; i < ops.size(); i++) {
                Data result = halves(format, -2, 1.5);
                ops.get(i).apply(halves(format, -3, 0.5), result);
                assertThat(numbers(result)).containsExactly(expected[i]);
            }
            assertRefused("op", "not defined on " + format, () -> Op.BOR.unit(format));
        }
    }

    @Test
    void mistakesAreNamed() {
        Data floats = Data.of(new float[2]);
        assertRefused("target", "as(Datatype.BFLOAT16)", () -> floats.convertTo(Data.of(new short[2])));
        assertRefused("target", "holds 3 numbers", () -> floats.convertTo(halves(FLOAT16, 1, 2, 3)));
        assertRefused("type", "other primitives", () -> floats.as(FLOAT16));
        Data bytes = Data.of(new byte[8]);
        assertRefused("target", "overlaps", () -> bytes.as(2, FLOAT16).convertTo(bytes.as(Datatype.FLOAT)));
        assertRefused("in", "does not match", () -> Op.SUM.apply(halves(FLOAT16, 1), halves(BFLOAT16, 1)));
        assertRefused("op", "only a collective", () -> Op.AVG.apply(floats, Data.of(new float[2])));
        assertRefused("op", "For integers use SUM", () -> Op.EXACT_SUM.unit(Datatype.INT));
    }
}
