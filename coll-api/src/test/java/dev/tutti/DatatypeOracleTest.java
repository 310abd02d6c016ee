package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DatatypeOracleTest {
    @Test
    void figuresAndPackedBytesAreOpenMpis() throws Exception {
        List<String> lines = Construction.fixture();
        assertThat(lines).hasSize(600);
        for (String line : lines) {
            Datatype type = Construction.parse(line).type();
            int origin = (int) type.origin(1);
            byte[] memory = new byte[(int) Math.max(origin, origin + type.trueLowerBound() + type.trueExtent())];
            for (int i = 0; i < memory.length; i++) {
                memory[i] = (byte) (7 * (i - origin) + ((i - origin) >> 8));
            }
            byte[] packed = new byte[(int) type.size()];
            Data.of(memory, origin, 0).as(1, type).copyTo(Data.of(packed));
            String figures = "= %d %d %d %d %d %d"
                    .formatted(
                            type.size(),
                            type.lowerBound(),
                            type.extent(),
                            type.trueLowerBound(),
                            type.trueExtent(),
                            Arrays.hashCode(packed));
            assertThat(figures).as("%s", type).isEqualTo(line.substring(line.indexOf('=')));
        }
    }

    @Test
    void packingInRandomPiecesFollowsTheTypeMapAndLeavesGapsAlone() throws Exception {
        Random random = new Random(3);
        for (String line : Construction.fixture()) {
            Construction construction = Construction.parse(line);
            Datatype type = construction.type();
            if (type.size() == 0) {
                continue;
            }
            int count = 1 + random.nextInt(type.size() < 40 ? 400 : 4);
            List<Long> map = construction.block(type.origin(count), count);
            LongSummaryStatistics reach = map.stream().mapToLong(at -> at).summaryStatistics();
            assertThat(type.span(count)).as(line).isEqualTo(reach.getMax() + 1 - reach.getMin());
            int words = (int) Math.max(reach.getMax(), type.origin(count)) / 8 + 1;
            try (Arena arena = Arena.ofConfined()) {
                for (MemorySegment memory : List.of(
                        arena.allocate(8L * words),
                        MemorySegment.ofArray(new byte[8 * words]),
                        MemorySegment.ofArray(new short[4 * words]),
                        MemorySegment.ofArray(new float[2 * words]),
                        MemorySegment.ofArray(new long[words]))) {
                    MemorySegment packed = random.nextBoolean()
                            ? arena.allocate(map.size())
                            : MemorySegment.ofArray(new byte[map.size()]);
                    Data data = Data.of(memory).slice(type.origin(count), 0).as(count, type);
                    checkPacking(data, memory, map, packed, random);
                    if (new HashSet<>(map).size() == map.size()) { // receiving into overlapping bytes is undefined
                        checkUnpacking(data, memory, map, packed, random);
                    }
                }
            }
        }
    }

    private static void checkPacking(
            Data data, MemorySegment memory, List<Long> map, MemorySegment packed, Random random) {
        byte[] before = randomize(memory, random);
        byte[] expected = new byte[map.size()];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = before[map.get(i).intValue()];
        }
        for (int at = 0; at < expected.length; ) {
            int piece = 1 + random.nextInt(expected.length - at);
            data.pack(at, packed, at, piece);
            MemorySegment part = packed.asSlice(at, piece);
            data.nativeSegment(at, piece)
                    .ifPresent(direct -> assertThat(direct.mismatch(part)).isEqualTo(-1));
            at += piece;
        }
        assertThat(packed.mismatch(MemorySegment.ofArray(expected)))
                .as("%s in %s", data, memory)
                .isEqualTo(-1);
    }

    private static void checkUnpacking(
            Data data, MemorySegment memory, List<Long> map, MemorySegment packed, Random random) {
        byte[] expected = memory.toArray(JAVA_BYTE);
        byte[] arriving = randomize(packed, random);
        for (int i = 0; i < arriving.length; i++) {
            expected[map.get(i).intValue()] = arriving[i];
        }
        for (int at = 0; at < arriving.length; ) {
            int piece = 1 + random.nextInt(arriving.length - at);
            data.unpack(at, packed, at, piece);
            at += piece;
        }
        assertThat(memory.mismatch(MemorySegment.ofArray(expected)))
                .as("%s in %s", data, memory)
                .isEqualTo(-1);
    }

    private static byte[] randomize(MemorySegment segment, Random random) {
        byte[] bytes = new byte[(int) segment.byteSize()];
        random.nextBytes(bytes);
        segment.copyFrom(MemorySegment.ofArray(bytes));
        return bytes;
    }
}
