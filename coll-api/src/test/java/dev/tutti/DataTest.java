package dev.tutti;

import static dev.tutti.Datatype.DOUBLE;
import static dev.tutti.Datatype.INT;
import static dev.tutti.Datatype.LONG;
import static dev.tutti.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class DataTest {
    static final List<Datatype> TYPES = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            INT,
            LONG,
            Datatype.FLOAT,
            DOUBLE,
            Datatype.SHORT_INT);

    private final Random random = new Random(1);

    @ParameterizedTest
    @FieldSource("TYPES")
    void anyRangeCopiesBetweenAnyTwoKindsAndChangesNothingElse(Datatype type) {
        for (Kind from : Kind.values()) {
            for (Kind to : Kind.values()) {
                byte[] sent = Kind.randomBytes(type, 9000, random);
                byte[] expected = Kind.randomBytes(type, 9000, random);
                Data source = from.holding(type, sent);
                Data target = to.holding(type, expected);
                for (int length : new int[] {0, 1, 8, 1001, 8800}) {
                    int mask = random.nextBoolean() ? -1 : -8;
                    int offset = random.nextInt(200) & mask;
                    int targetOffset = random.nextInt(200) & mask;
                    source.copyTo(offset, target, targetOffset, length);
                    System.arraycopy(sent, offset, expected, targetOffset, length);
                    assertThat(Arrays.mismatch(Kind.packed(target), expected))
                            .as("%s to %s", from, to)
                            .isEqualTo(-1);
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource("TYPES")
    void overlappingRangesOfOneViewMoveAsByMemmove(Datatype type) {
        for (Kind kind : Kind.values()) {
            byte[] expected = Kind.randomBytes(type, 21_000, random);
            Data data = kind.holding(type, expected);
            for (int[] move :
                    new int[][] {{0, 8, 20_000}, {8, 0, 20_000}, {1, 4, 19_999}, {5, 2, 19_999}, {0, 3, 8}, {0, 3, 21}
                    }) {
                data.copyTo(move[0], data, move[1], move[2]);
                System.arraycopy(expected, move[0], expected, move[1], move[2]);
                assertThat(Arrays.mismatch(Kind.packed(data), expected))
                        .as("%s", kind)
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void raggedRowsAreOneStream() {
        int[][] rows = {{1, 2}, {}, {3}, {4, 5, 6}};
        assertThat(ints(Data.of(rows))).containsExactly(1, 2, 3, 4, 5, 6);
        Data.of(new int[] {7, 8, 9}).copyTo(Data.of(rows).slice(1, 3));
        assertThat(rows).isEqualTo(new int[][] {{1, 7}, {}, {8}, {9, 5, 6}});
        assertThat(Data.of(new int[0][]).bytes()).isZero();
        assertRefused("rows", "row 1 is null", () -> Data.of(new int[][] {{1}, null}));
    }

    @Test
    void typedBuffersByteOrderIsHonouredAndItsPositionStays() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            for (ByteBuffer bytes : List.of(ByteBuffer.allocate(33), ByteBuffer.allocateDirect(33))) {
                DoubleBuffer buffer = bytes.position(1).order(order).asDoubleBuffer();
                buffer.put(new double[] {1, 2, 3, 4}).position(1).limit(3);
                double[] seen = new double[2];
                Data.of(buffer.asReadOnlyBuffer()).copyTo(Data.of(seen));
                Data.of(new double[] {8, 9}).copyTo(Data.of(buffer));
                assertThat(seen).containsExactly(2, 3);
                assertThat(buffer.position()).isEqualTo(1);
                assertThat(buffer.clear()).isEqualTo(DoubleBuffer.wrap(new double[] {1, 8, 9, 4}));
            }
        }
    }

    @Test
    void bufferOverAStringCanBeSent() {
        char[] seen = new char[3];
        Data text = Data.of(CharBuffer.wrap("tutti", 1, 4));
        text.copyTo(Data.of(seen));
        assertThat(seen).containsExactly('u', 't', 't');
        assertThat(text.isReadOnly()).isTrue();
    }

    @Test
    void readOnlyMemoryIsNeverWritten() {
        for (Data data : List.of(
                Data.of(IntBuffer.allocate(1).asReadOnlyBuffer()),
                Data.of(Arena.ofAuto().allocate(4).asReadOnly(), INT))) {
            assertThat(data.slice(0, 1).as(1, INT).isReadOnly()).isTrue();
            assertRefused("target", "read-only", () -> Data.of(new int[1]).copyTo(data));
            assertRefused("target", "read-only", () -> Op.SUM.apply(Data.of(new int[1]), data));
        }
    }

    @Test
    void anotherDatatypeStartsAtTheOriginAndMayReachTheWholeArray() {
        int[] matrix = {0, 1, 2, 10, 11, 12, 20, 21, 22};
        Datatype column = Datatype.vector(3, 1, 3, INT);
        assertThat(ints(Data.of(matrix, 2, 1).as(1, column))).containsExactly(2, 12, 22);
        assertThat(ints(Data.of(matrix, 7, 1).as(1, Datatype.vector(3, 1, -3, INT))))
                .containsExactly(21, 11, 1);
        assertThat(ints(Data.of(matrix).as(3, Datatype.resized(column, 0, 4)).slice(1, 2)))
                .containsExactly(1, 11, 21, 2, 12, 22);
        assertThat(ints(Data.of(new int[][] {{0, 1, 2}, {10, 11, 12}, {20, 21, 22}})
                        .slice(1, 1)
                        .as(1, column)))
                .containsExactly(1, 11, 21);
        assertRefused(
                "count",
                "spans 28 bytes from byte 12",
                () -> Data.of(matrix, 3, 1).as(1, column));
        assertRefused("count", "from byte -4", () -> Data.of(matrix).as(1, Datatype.vector(2, 1, -1, INT)));
    }

    @Test
    void manyShortBlocksOfAnArrayMoveBothWays() {
        for (int block : new int[] {2, 5, 64}) {
            int[] array = IntStream.range(0, 600 * 70).toArray();
            Data blocks = Data.of(array).as(1, Datatype.vector(600, block, 70, INT));
            assertThat(ints(blocks))
                    .isEqualTo(IntStream.of(array).filter(i -> i % 70 < block).toArray());
            Data.of(IntStream.range(0, 600 * block).map(i -> -i).toArray()).copyTo(blocks);
            assertThat(array)
                    .isEqualTo(IntStream.range(0, array.length)
                            .map(i -> i % 70 < block ? -(i / 70 * block + i % 70) : i)
                            .toArray());
        }
    }

    @Test
    void viewOfASliceCannotReachTheRestOfItsArray() {
        Data middle = Data.of(IntBuffer.wrap(new int[] {1, 2, 3, 4}).slice(1, 2));
        assertThat(ints(middle.as(2, INT))).containsExactly(2, 3);
        assertRefused("count", "bytes 0 to 7", () -> middle.as(3, INT));
        assertRefused("count", "from byte -4", () -> middle.as(1, Datatype.vector(2, 1, -1, INT)));
    }

    @Test
    void typedMemoryRefusesOtherPrimitives() {
        assertRefused("type", "other primitives", () -> Data.of(new double[4]).as(1, LONG));
        assertRefused("type", "other primitives", () -> Data.of(new double[4]).as(1, Datatype.DOUBLE_INT));
        assertRefused(
                "type", "other primitives", () -> Data.of(IntBuffer.allocate(4)).as(1, Datatype.BYTE));
        assertRefused("type", "no whole number", () -> Data.of(new double[3]).as(Datatype.DOUBLE_DOUBLE));
        assertThat(Data.of(new byte[32]).as(Datatype.DOUBLE_INT).count()).isEqualTo(2);
        assertThat(Data.of(MemorySegment.ofArray(new byte[28]), Datatype.DOUBLE_INT)
                        .count())
                .isEqualTo(2);
    }

    @Test
    void rangesOutsideTheViewAreRefused() {
        Data two = Data.of(new int[4], 1, 2);
        assertRefused("offset", "-1", () -> Data.of(new int[4], -1, 2));
        assertRefused("count", "within the 4", () -> Data.of(new int[4], 3, Integer.MAX_VALUE));
        assertRefused("count", "within the 2", () -> two.slice(1, 2));
        assertRefused("length", "within the 8", () -> two.pack(1, MemorySegment.ofArray(new byte[8]), 0, 8));
        assertRefused("target", "has 4 bytes", () -> two.copyTo(Data.of(new int[1])));
    }

    @Test
    void confinementIsSeenThroughBuffersAndBlocks() {
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment segment = confined.allocate(16);
            assertThat(List.of(
                            Data.of(segment),
                            Data.of(segment.asByteBuffer()),
                            Data.of(segment.asByteBuffer().asIntBuffer()),
                            Blocks.of(Data.of(new int[1]), Data.of(segment)).packed()))
                    .allMatch(Data::isConfined);
        }
        assertThat(List.of(
                        Data.of(new int[1]),
                        Data.of(ByteBuffer.allocateDirect(1)),
                        Data.of(Arena.ofAuto().allocate(1))))
                .noneMatch(Data::isConfined);
    }

    @Test
    void viewsOverlapOnlyIfTheyShareAByte() {
        int[] array = new int[9];
        int[][] rows = {new int[2], array};
        Datatype column = Datatype.vector(3, 1, 3, INT);
        MemorySegment segment = Arena.ofAuto().allocate(16);
        assertThat(Data.of(array, 0, 4).overlaps(Data.of(IntBuffer.wrap(array, 3, 2))))
                .isTrue();
        assertThat(Data.of(array, 0, 4).overlaps(Data.of(array, 4, 2))).isFalse();
        assertThat(Data.of(array).overlaps(Data.of(array, 4, 0))).isFalse();
        assertThat(Data.of(array).overlaps(Data.of(new int[9]))).isFalse();
        assertThat(Data.of(array).as(1, column).overlaps(Data.of(array, 1, 1).as(1, column)))
                .isFalse();
        assertThat(Data.of(array).as(1, column).overlaps(Data.of(array).as(1, column)))
                .isTrue();
        assertThat(Data.of(array).as(1, column).overlaps(Data.of(array, 1, 2))).isFalse();
        assertThat(Data.of(rows).overlaps(Data.of(rows))).isTrue();
        assertThat(Data.of(array).overlaps(Data.of(rows).slice(2, 1))).isTrue();
        assertThat(Data.of(segment.asSlice(8))
                        .overlaps(Data.of(segment.asByteBuffer().asIntBuffer())))
                .isTrue();
        assertThat(Data.of(segment.asSlice(8)).overlaps(Data.of(segment.asSlice(0, 8))))
                .isFalse();
    }

    @Test
    void onlyUnbrokenUnswappedNativeRangesAreOfferedForSingleCopy() {
        MemorySegment segment = Arena.ofAuto().allocate(64);
        Data blocks = Data.of(segment).as(1, Datatype.vector(2, 2, 4, LONG));
        assertThat(blocks.nativeSegment(17, 15)).contains(segment.asSlice(33, 15));
        assertThat(blocks.nativeSegment(15, 2)).isEmpty();
        assertThat(Blocks.of(Data.of(new int[1]), blocks).packed().nativeSegment(4, 16))
                .contains(segment);
        assertThat(Data.of(segment.asByteBuffer().asIntBuffer()).nativeSegment(0, 4))
                .isEmpty();
        assertThat(Data.of(new int[1]).nativeSegment(0, 4)).isEmpty();
    }

    @Test
    void offsetsBeyondTwoGibibytesReachTheRightElement() {
        long[] row = new long[1 << 20];
        long[][] rows = new long[600][];
        Arrays.fill(rows, row);
        rows[599] = new long[] {41, 42};
        Data data = Data.of(rows);
        MemorySegment last = Arena.ofAuto().allocate(8);
        data.pack(data.bytes() - 8, last, 0, 8);
        assertThat(data.bytes()).isEqualTo(599L * (8 << 20) + 16);
        assertThat(last.get(JAVA_LONG, 0)).isEqualTo(42);
    }

    static int[] ints(Data data) {
        int[] values = new int[(int) data.bytes() / 4];
        data.copyTo(Data.of(values));
        return values;
    }
}
