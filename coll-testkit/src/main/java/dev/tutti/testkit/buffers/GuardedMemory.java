package dev.tutti.testkit.buffers;

import dev.tutti.Data;
import dev.tutti.testkit.model.Primitive;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One piece of memory: some elements of a datatype, with guards before and after them. Its cells are primitives. */
final class GuardedMemory {
    private static final int GUARD = 8;

    final Data data;
    final int cells;
    private final Primitive primitive;
    private final ModelDatatype datatype;
    private final MemorySegment memory;
    private final int origin;

    GuardedMemory(Primitive primitive, ModelDatatype datatype, int elements, boolean offHeap) {
        this.primitive = primitive;
        this.datatype = datatype;
        int reach = Math.max(0, elements - 1) * datatype.extent;
        int lowest = 0;
        int highest = 0;
        for (int offset : datatype.offsets) {
            lowest = Math.min(lowest, offset + Math.min(0, reach));
            highest = Math.max(highest, offset + Math.max(0, reach));
        }
        origin = GUARD - lowest;
        cells = origin + highest + 1 + GUARD;
        Data all;
        if (offHeap) {
            memory = Arena.ofAuto().allocate((long) cells * primitive.size, Long.BYTES);
            all = Data.of(memory, ModelDatatype.plain(primitive, 1).type);
        } else {
            memory = switch (primitive) {
                case BYTE -> MemorySegment.ofArray(new byte[cells]);
                case INT -> MemorySegment.ofArray(new int[cells]);
                case LONG -> MemorySegment.ofArray(new long[cells]);
                case DOUBLE -> MemorySegment.ofArray(new double[cells]);
            };
            Object array = memory.heapBase().orElseThrow();
            all = switch (primitive) {
                case BYTE -> Data.of((byte[]) array);
                case INT -> Data.of((int[]) array);
                case LONG -> Data.of((long[]) array);
                case DOUBLE -> Data.of((double[]) array);
            };
        }
        data = all.slice(origin, 1).as(elements, datatype.type);
    }

    /** Returns the cell of the n-th value in packed order. */
    int cellOf(int n) {
        int[] offsets = datatype.offsets;
        return origin + n / offsets.length * datatype.extent + offsets[n % offsets.length];
    }

    boolean isGuard(int cell) {
        return cell < GUARD || cell >= cells - GUARD;
    }

    void store(long[] values) {
        MemorySegment narrowed = switch (primitive) {
            case BYTE -> {
                byte[] bytes = new byte[cells];
                for (int cell = 0; cell < cells; cell++) {
                    bytes[cell] = (byte) values[cell];
                }
                yield MemorySegment.ofArray(bytes);
            }
            case INT ->
                MemorySegment.ofArray(
                        Arrays.stream(values).mapToInt(value -> (int) value).toArray());
            case LONG, DOUBLE -> MemorySegment.ofArray(values);
        };
        memory.copyFrom(narrowed);
    }

    long[] load() {
        return switch (primitive) {
            case BYTE -> {
                byte[] bytes = memory.toArray(ValueLayout.JAVA_BYTE);
                yield IntStream.range(0, cells).mapToLong(cell -> bytes[cell]).toArray();
            }
            case INT ->
                Arrays.stream(memory.toArray(ValueLayout.JAVA_INT))
                        .asLongStream()
                        .toArray();
            case LONG, DOUBLE -> memory.toArray(ValueLayout.JAVA_LONG);
        };
    }
}
