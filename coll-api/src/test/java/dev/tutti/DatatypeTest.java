package dev.tutti;

import static dev.tutti.Datatype.BYTE;
import static dev.tutti.Datatype.DOUBLE;
import static dev.tutti.Datatype.FLOAT;
import static dev.tutti.Datatype.INT;
import static dev.tutti.Datatype.SHORT;
import static dev.tutti.Datatype.contiguous;
import static dev.tutti.Datatype.resized;
import static dev.tutti.Datatype.struct;
import static dev.tutti.Datatype.subarray;
import static dev.tutti.Datatype.vector;
import static dev.tutti.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Datatype.Order;
import java.lang.foreign.MemoryLayout;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    private static final int[] ONE_EACH = {1, 1};

    @Test
    void figuresAreThoseOfOpenMpi5() {
        Datatype s = struct(ONE_EACH, new long[] {0, 8}, DOUBLE, BYTE);
        Datatype r = resized(INT, -4, 12);
        assertFigures(vector(3, 2, 4, INT), 24, 0, 40, 0, 40);
        assertFigures(vector(3, 1, -2, DOUBLE), 24, -32, 40, -32, 40);
        assertFigures(vector(0, 2, 4, INT), 0, 0, 0, 0, 0);
        assertFigures(Datatype.hvector(2, 3, 20, INT), 24, 0, 32, 0, 32);
        assertFigures(Datatype.indexed(new int[] {2, 0, 1}, new int[] {5, -9, 1}, INT), 12, 4, 24, 4, 24);
        assertFigures(Datatype.indexedBlock(2, new int[] {-3, 4}, SHORT), 8, -6, 18, -6, 18);
        assertFigures(s, 9, 0, 16, 0, 9);
        assertFigures(contiguous(3, s), 27, 0, 48, 0, 41);
        assertFigures(r, 4, -4, 12, 0, 4);
        assertFigures(contiguous(2, r), 8, -4, 24, 0, 16);
        assertFigures(struct(ONE_EACH, new long[] {0, 16}, r, DOUBLE), 12, -4, 12, 0, 24);
        assertFigures(resized(vector(4, 1, 4, DOUBLE), 0, 8), 32, 0, 8, 0, 104);
        assertFigures(
                subarray(new int[] {6, 8}, new int[] {2, 3}, new int[] {1, 4}, Order.ROW_MAJOR, FLOAT),
                24,
                0,
                192,
                48,
                44);
        assertFigures(Datatype.DOUBLE_INT, 12, 0, 16, 0, 12);
        assertFigures(Datatype.SHORT_INT, 6, 0, 8, 0, 8);
    }

    @Test
    void layoutsPaddingIsAGapAndItsSizeIsTheExtent() {
        MemoryLayout particle = MemoryLayout.structLayout(
                JAVA_BYTE,
                MemoryLayout.paddingLayout(7),
                MemoryLayout.sequenceLayout(3, JAVA_DOUBLE),
                JAVA_INT,
                MemoryLayout.paddingLayout(12));
        assertFigures(Datatype.of(particle), 29, 0, 48, 0, 36);
        assertFigures(Datatype.of(MemoryLayout.sequenceLayout(2, particle)), 58, 0, 96, 0, 84);
        assertFigures(Datatype.of(MemoryLayout.structLayout(JAVA_BYTE, JAVA_INT_UNALIGNED)), 5, 0, 5, 0, 5);
    }

    @Test
    void layoutsWithNoMeaningOnAnotherRankAreRefused() {
        assertRefused("layout", "union", () -> Datatype.of(MemoryLayout.unionLayout(JAVA_INT, JAVA_DOUBLE)));
        assertRefused("layout", "address", () -> Datatype.of(MemoryLayout.structLayout(ADDRESS)));
        assertRefused("layout", "byte order", () -> Datatype.of(JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN)));
    }

    @Test
    void aQuadrillionBlocksCostNoMoreThanTheirDescription() {
        Datatype huge = vector(1_000_000_000, 1, 3, vector(1_000_000, 1, 2, BYTE));
        assertThat(huge.size()).isEqualTo(1_000_000_000_000_000L);
    }

    @Test
    void seekingDoesNotWalkTheElementsBefore() {
        Datatype again = vector(1L << 50, 1, 0, vector(2, 1, 2, BYTE));
        byte[] last = new byte[3];
        Data.of(new byte[] {5, 6, 7}).as(1, again).copyTo((1L << 51) - 3, Data.of(last), 0, 3);
        assertThat(last).containsExactly(7, 5, 7);
    }

    @Test
    void overflowIsRefused() {
        assertRefused("type", "more bytes than a long", () -> contiguous(1L << 61, DOUBLE));
        assertRefused("type", "more bytes than a long", () -> vector(2, 1, Long.MIN_VALUE / 4, DOUBLE));
        assertRefused("type", "more bytes than a long", () -> vector(1L << 62, 1, 0, DOUBLE));
        assertRefused("type", "more bytes than a long", () -> resized(INT, Long.MAX_VALUE, 1));
        assertRefused("count", "more bytes than a long", () -> DOUBLE.span(Long.MAX_VALUE));
    }

    @Test
    void badDescriptionsNameTheirArgument() {
        assertRefused("count", "-1", () -> contiguous(-1, INT));
        assertRefused("blockLength", "-2", () -> vector(1, -2, 1, INT));
        assertRefused("displacements", "1 entries", () -> Datatype.indexed(ONE_EACH, new int[1], INT));
        assertRefused("types", "1 entries", () -> struct(ONE_EACH, new long[2], INT));
        assertRefused(
                "subsizes", "dimension 1", () -> subarray(ONE_EACH, ONE_EACH, new int[] {0, 1}, Order.ROW_MAJOR, INT));
    }

    @Test
    void toStringIsTheConstructionAndStaysShort() {
        assertThat(resized(vector(4, 1, 4, DOUBLE), 0, 8)).hasToString("resized(vector(4, 1, 4, DOUBLE), 0, 8)");
        Datatype deep = BYTE;
        for (int i = 0; i < 40; i++) {
            deep = struct(ONE_EACH, new long[2], deep, deep);
        }
        assertThat(deep.toString()).hasSizeLessThan(210);
    }

    private static void assertFigures(Datatype type, long... expected) {
        assertThat(new long[] {type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()})
                .as("%s", type)
                .containsExactly(expected);
        assertThat(type.upperBound()).isEqualTo(expected[1] + expected[2]);
    }
}
