package dev.tutti;

import static dev.tutti.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TensorsTest {
    private static float[] flat(Data data) {
        float[] all = new float[(int) data.count()];
        data.copyTo(Data.of(all));
        return all;
    }

    @Test
    void tensorsOfAnyShapeFollowEachOther() {
        float[][][] cube = {{{1, 2}, {}}, {}, {{3}}};
        assertThat(flat(Data.of(cube))).containsExactly(1, 2, 3);

        float[] matrix = {6, 0, 7, 0};
        Data column = Data.of(matrix).as(1, Datatype.vector(2, 1, 2, Datatype.FLOAT));
        Data all = Data.of(List.of(cube, new float[] {4}, List.of(FloatBuffer.wrap(new float[] {5})), column));
        assertThat(flat(all)).containsExactly(1, 2, 3, 4, 5, 6, 7);

        Data.of(new float[] {7, 6, 5, 4, 3, 2, 1}).copyTo(all);
        assertThat(cube[2][0]).containsExactly(5);
        assertThat(matrix).containsExactly(2, 0, 1, 0);

        all.slice(1, 5).divide(4);
        assertThat(flat(all)).containsExactly(7, 1.5f, 1.25f, 1, 0.75f, 0.5f, 1);
        assertRefused(
                "this",
                "neither of floats nor of doubles",
                () -> Data.of(new int[1]).divide(2));
    }

    @Test
    void theViewHasTheTensorsType() {
        Data halves = Data.of(new short[2]).as(Datatype.BFLOAT16);
        assertThat(Data.of(List.of(Data.empty(), halves))).hasToString("2 x BFLOAT16");
        assertThat(Data.of(List.of(new short[1], new short[2][2])).as(Datatype.FLOAT16))
                .hasToString("5 x FLOAT16");
        assertThat(Data.of(new double[0][][])).hasToString("0 x DOUBLE");
    }

    @Test
    void anyRangeOfRaggedRowsIsCopiedAndReducedAsInOneArray() {
        Random random = new Random(3);
        PackedBuffer buffer = PackedBuffer.of(Arena.ofAuto().allocate(1 << 17));
        for (int round = 0; round < 30; round++) {
            List<Object> rows = new ArrayList<>();
            for (int row = 0; row < 20; row++) {
                int length = random.nextInt(1 << random.nextInt(11)) + 1;
                rows.add(Data.of(new float[length + 2], random.nextInt(3), length));
            }
            Data view = Data.of(rows);
            float[] expected = new float[(int) view.count()];
            for (int i = 0; i < expected.length; i++) {
                expected[i] = i;
            }
            Data.of(expected).copyTo(view);
            int count = random.nextInt(expected.length);
            int from = random.nextInt(expected.length - count);
            int to = random.nextInt(expected.length - count);

            buffer.put(8, view, 4L * from, 4 * count);
            buffer.reduce(8, Op.SUM, Datatype.FLOAT, true, view, 4L * to, view, 4L * to, 4 * count);
            for (int i = 0; i < count; i++) {
                expected[to + i] += from + i;
            }
            assertThat(flat(view)).isEqualTo(expected);

            buffer.get(8, view, 0, 4 * count);
            for (int i = 0; i < count; i++) {
                expected[i] = from + i;
            }
            assertThat(flat(view)).isEqualTo(expected);
        }
    }

    @Test
    void aTensorMayBeginInsideAnElementOfItsArray() {
        Data shifted = Data.of(new float[3]).as(1, Datatype.hindexedBlock(2, new long[] {2}, Datatype.FLOAT));
        Data view = Data.of(List.of(shifted, new float[1]));
        Data.of(new float[] {1, 2, 3}).copyTo(view);
        PackedBuffer buffer = PackedBuffer.of(Arena.ofAuto().allocate(12));
        buffer.put(0, view, 0, 12);
        buffer.reduce(0, Op.PROD, Datatype.FLOAT, true, view, 0, view, 0, 12);
        view.divide(2);
        assertThat(flat(view)).containsExactly(0.5f, 2, 4.5f);
    }

    @Test
    void aTensorThatIsListedTwiceOverlaps() {
        float[] shared = new float[4];
        assertThat(Data.of(List.of(shared, new float[1], shared)).overlapsItself())
                .isTrue();
        assertThat(Data.of(List.of(Data.of(shared, 0, 2), Data.of(shared, 2, 2)))
                        .overlapsItself())
                .isFalse();
    }

    @Test
    void aBadTensorIsNamedByItsPlace() {
        assertRefused(
                "tensors",
                "[1][0] holds DOUBLE, but those before it hold FLOAT",
                () -> Data.of(List.of(new float[1], new double[1][1])));
        assertRefused("tensors", "[0][1] is null", () -> Data.of(new float[][][] {{{1}, null}}));
        assertRefused("tensors", "[0] is a Float", () -> Data.of(List.of(1f)));
        List<Object> outer = new ArrayList<>();
        outer.add(List.of(outer));
        assertRefused("tensors", "hold themselves", () -> Data.of(outer));
    }
}
