package dev.tutti;

import static dev.tutti.Datatype.BYTE;
import static dev.tutti.Datatype.DOUBLE;
import static dev.tutti.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class SelfOverlapTest {
    private static final int CELLS = 4000;

    @Test
    void openMpisTypesOverlapWhenTheModelNamesAByteTwice() throws Exception {
        for (String line : Construction.fixture()) {
            Construction model = Construction.parse(line);
            for (int count : new int[] {2, 0, 1, 5, 3}) {
                List<Long> bytes = model.block(0, count);
                assertThat(model.type().overlapsItself(count))
                        .as("%d x %s", count, model.type())
                        .isEqualTo(new HashSet<>(bytes).size() < bytes.size());
            }
        }
    }

    /** Each cell holds its own number, so a view overlaps itself just if it packs a number twice. */
    @Test
    void randomViewsOverlapWhenTheyPackACellTwice() {
        Random random = new Random(1);
        int[][] arrays = {
            IntStream.range(0, CELLS).toArray(),
            IntStream.range(CELLS, 2 * CELLS).toArray()
        };
        int overlapping = 0;
        int rounds = 60_000;
        for (int round = 0; round < rounds; round++) {
            Data view = view(random, arrays, round % 3);
            int[] cells = new int[(int) (view.bytes() / Integer.BYTES)];
            view.copyTo(Data.of(cells));
            boolean twice = Arrays.stream(cells).distinct().count() < cells.length;
            assertThat(SelfOverlap.of(view)).as("round %d: %s", round, view).isEqualTo(twice);
            overlapping += twice ? 1 : 0;
        }
        assertThat(overlapping).isBetween(rounds / 5, rounds * 4 / 5);
    }

    @Test
    void onlyAViewOfBothTiedRowsOverlaps() {
        float[] tied = new float[4];
        Data rows = Data.of(new float[][] {tied, new float[10], tied});
        assertThat(SelfOverlap.of(rows)).isTrue();
        assertThat(SelfOverlap.of(rows.slice(0, 14))).isFalse();
        assertThat(SelfOverlap.of(rows.slice(1, 14))).isFalse();
        assertThat(SelfOverlap.of(rows.slice(0, 15))).isTrue();
        float[] empty = {};
        assertThat(SelfOverlap.of(Data.of(new float[][] {empty, tied, empty}))).isFalse();
    }

    @Test
    void oneMemoryIsKnownThroughDifferentViews() {
        int[] array = new int[8];
        Data buffer = Data.of(IntBuffer.wrap(array, 4, 4).slice());
        assertThat(overlap(Data.of(array, 0, 4), buffer)).isFalse();
        assertThat(overlap(Data.of(array, 0, 5), buffer)).isTrue();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(32);
            ByteBuffer upper = segment.asSlice(16).asByteBuffer();
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                Data ints = Data.of(upper.order(order).asIntBuffer());
                assertThat(overlap(Data.of(segment.asSlice(0, 16)), ints)).isFalse();
                assertThat(overlap(Data.of(segment.asSlice(0, 17)), ints)).isTrue();
            }
        }
    }

    @Test
    void countsCostNoTime() {
        long n = 500_000_000;
        Datatype column = Datatype.resized(Datatype.vector(n, 1, n, DOUBLE), 0, 8);
        assertThat(column.overlapsItself(n)).isFalse();
        assertThat(column.overlapsItself(n + 1)).isTrue();

        Datatype fields = Datatype.resized(struct(new long[] {0, 8 * n * n}, DOUBLE, INT), 0, 8);
        assertThat(fields.overlapsItself(n * n)).isFalse();
        assertThat(fields.overlapsItself(n * n + 1)).isTrue();

        Datatype everySecond = Datatype.vector(n * n, 1, 2, BYTE);
        Datatype everySixth = Datatype.vector(n * n, 1, 6, BYTE);
        assertThat(struct(new long[] {0, 1}, everySecond, everySixth).overlapsItself(1))
                .isFalse();
        assertThat(struct(new long[] {0, n * n + 1}, everySecond, BYTE).overlapsItself(1))
                .isFalse();
        assertThat(struct(new long[] {0, n * n}, everySecond, everySixth).overlapsItself(1))
                .isTrue();
        assertThat(Datatype.hvector(n, 1, n + 1, Datatype.vector(n, 1, n, BYTE)).overlapsItself(1))
                .isFalse();
    }

    @Test
    void theFacesOfAHugeBoxOverlapOnlyIfTheyShareTheEdges() {
        int n = 1_000_000;
        for (int margin = 0; margin <= 1; margin++) {
            Datatype[] faces = new Datatype[6];
            for (int face = 0; face < faces.length; face++) {
                int[] sizes = {n - 2 * margin, n - 2 * margin, n - 2 * margin};
                int[] starts = {margin, margin, margin};
                sizes[face / 2] = 1;
                starts[face / 2] = face % 2 * (n - 1);
                faces[face] = Datatype.subarray(new int[] {n, n, n}, sizes, starts, Datatype.Order.ROW_MAJOR, BYTE);
            }
            assertThat(struct(new long[6], faces).overlapsItself(1)).isEqualTo(margin == 0);
        }
    }

    @Test
    void manyScatteredColumnsOfScatteredRowsTakeASortEach() {
        int n = 100_000;
        List<Long> picked = new ArrayList<>(
                LongStream.range(0, n).filter(i -> i % 7 != 3).boxed().toList());
        Collections.shuffle(picked, new Random(2));
        long[] columns = picked.stream().mapToLong(i -> i).toArray();
        long[] rows = picked.stream().mapToLong(i -> i * n).toArray();
        Datatype column = Datatype.resized(Datatype.indexedBlock(1, rows, DOUBLE), 0, 8);
        assertThat(column.overlapsItself(n)).isFalse();
        assertThat(Datatype.indexedBlock(1, columns, column).overlapsItself(1)).isFalse();
        columns[7] = columns[n / 2];
        assertThat(Datatype.indexedBlock(1, columns, column).overlapsItself(1)).isTrue();
    }

    @Test
    void aTypeThatIsUsedTwiceOnEachLevelIsExaminedOnce() {
        Datatype type = BYTE;
        for (int level = 0; level < 50; level++) {
            type = struct(new long[] {0, type.extent() + 1, 2 * type.extent() + 2}, type, type, BYTE);
        }
        assertThat(type.overlapsItself(2)).isFalse();
    }

    private static boolean overlap(Data... blocks) {
        return SelfOverlap.of(Blocks.of(blocks).packed());
    }

    private static Datatype struct(long[] displacements, Datatype... types) {
        int[] ones = new int[types.length];
        Arrays.fill(ones, 1);
        return Datatype.struct(ones, displacements, types);
    }

    private static Data view(Random random, int[][] arrays, int joins) {
        if (joins == 0) {
            Data origin = Data.of(arrays[random.nextInt(5) / 4], CELLS / 2 + random.nextInt(60), 0);
            return retyped(random, origin, 1 + random.nextInt(3));
        }
        Data[] blocks = new Data[1 + random.nextInt(3)];
        Data shared = random.nextBoolean() ? view(random, arrays, joins - 1) : null;
        Arrays.setAll(blocks, _ -> shared == null ? view(random, arrays, joins - 1) : slice(random, shared));
        Data joined = Blocks.of(blocks).packed();
        return switch (random.nextInt(3)) {
            case 0 -> joined;
            case 1 -> slice(random, joined);
            default -> joined.type() == INT ? retyped(random, slice(random, joined), 1) : joined;
        };
    }

    private static Data slice(Random random, Data data) {
        long from = random.nextLong(data.count() + 1);
        return data.slice(from, random.nextLong(data.count() - from + 1));
    }

    private static Data retyped(Random random, Data origin, int levels) {
        try {
            return origin.as(1 + random.nextInt(3), type(random, levels));
        } catch (BadArgumentException _) {
            return origin; // the type reaches outside the memory
        }
    }

    private static Datatype type(Random random, int levels) {
        if (levels == 0) {
            return INT;
        }
        Datatype inner = type(random, levels - 1);
        long[] places =
                random.longs(2 + random.nextInt(2), -6, 30).map(i -> 4 * i).toArray();
        Datatype type = switch (random.nextInt(4)) {
            case 0 -> Datatype.hvector(1 + random.nextInt(5), 1 + random.nextInt(2), places[0], inner);
            case 1 -> Datatype.hvector(1 + random.nextInt(5), 1, 24L * random.nextInt(-2, 5), inner);
            case 2 -> Datatype.hindexedBlock(1, places, inner);
            default -> struct(Arrays.copyOf(places, 2), inner, type(random, levels - 1));
        };
        return random.nextBoolean() ? type : Datatype.resized(type, 0, 4L * random.nextInt(-3, 9));
    }
}
