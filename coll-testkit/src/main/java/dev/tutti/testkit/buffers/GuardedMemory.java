package dev.tutti.testkit.buffers;

import dev.tutti.Data;
import dev.tutti.testkit.model.PredefinedType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One piece of memory: some elements of a datatype, with guards before and after them. On the heap it is the array that
 * a program would use.
 */
final class GuardedMemory {
    /** In values. */
    private static final int GUARD = 8;

    final Data data;
    private final PredefinedType type;
    private final ModelDatatype datatype;
    private final int origin;
    private final int bytes;
    private final MemorySegment memory;
    /** No segment can view this array, so it is copied to and from {@link #memory}. */
    private final boolean @Nullable [] booleans;

    GuardedMemory(PredefinedType type, ModelDatatype datatype, int elements, boolean offHeap) {
        this.type = type;
        this.datatype = datatype;
        int reach = Math.max(0, elements - 1) * datatype.extent;
        int lowest = 0;
        int highest = 0;
        for (int offset : datatype.offsets) {
            lowest = Math.min(lowest, offset + Math.min(0, reach));
            highest = Math.max(highest, offset + Math.max(0, reach));
        }
        origin = GUARD - lowest;
        int values = origin + highest + 1 + GUARD;
        bytes = values * type.extent;
        memory = offHeap ? Arena.ofAuto().allocate(bytes, Long.BYTES) : newArray(type, bytes);
        booleans = type == PredefinedType.BOOLEAN && !offHeap ? new boolean[bytes] : null;
        Data all = booleans != null ? Data.of(booleans) : view(memory);
        data = all.as(values, type.datatype).slice(origin, 1).as(elements, datatype.type);
    }

    /** Returns where the n-th value in packed order lies, in bytes. */
    int offsetOf(int n) {
        int[] offsets = datatype.offsets;
        return (origin + n / offsets.length * datatype.extent + offsets[n % offsets.length]) * type.extent;
    }

    boolean isGuard(int offset) {
        return offset < GUARD * type.extent || offset >= bytes - GUARD * type.extent;
    }

    /** Returns contents that could be {@linkplain #store stored}. */
    ByteBuffer randomContents(SplittableRandom random) {
        byte[] contents = new byte[bytes];
        random.nextBytes(contents);
        for (int i = 0; type == PredefinedType.BOOLEAN && i < bytes; i++) {
            contents[i] &= 1;
        }
        return ByteBuffer.wrap(contents).order(ByteOrder.nativeOrder());
    }

    void store(ByteBuffer contents) {
        memory.copyFrom(MemorySegment.ofBuffer(contents.duplicate().clear()));
        for (int i = 0; booleans != null && i < bytes; i++) {
            booleans[i] = contents.get(i) != 0;
        }
    }

    ByteBuffer load() {
        byte[] contents = memory.toArray(ValueLayout.JAVA_BYTE);
        for (int i = 0; booleans != null && i < bytes; i++) {
            contents[i] = booleans[i] ? (byte) 1 : 0;
        }
        return ByteBuffer.wrap(contents).order(ByteOrder.nativeOrder());
    }

    /** Only bytes can hold a pair of two different primitives. */
    private static MemorySegment newArray(PredefinedType type, int bytes) {
        if (type.first != type.last) {
            return MemorySegment.ofArray(new byte[bytes]);
        }
        int length = bytes / type.first.size;
        return switch (type.first) {
            case BYTE, BOOLEAN -> MemorySegment.ofArray(new byte[length]);
            case CHAR -> MemorySegment.ofArray(new char[length]);
            case SHORT, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[length]);
            case INT -> MemorySegment.ofArray(new int[length]);
            case LONG -> MemorySegment.ofArray(new long[length]);
            case FLOAT -> MemorySegment.ofArray(new float[length]);
            case DOUBLE -> MemorySegment.ofArray(new double[length]);
        };
    }

    private static Data view(MemorySegment memory) {
        return switch (memory.heapBase().orElse(memory)) {
            case byte[] array -> Data.of(array);
            case char[] array -> Data.of(array);
            case short[] array -> Data.of(array);
            case int[] array -> Data.of(array);
            case long[] array -> Data.of(array);
            case float[] array -> Data.of(array);
            case double[] array -> Data.of(array);
            default -> Data.of(memory);
        };
    }
}
