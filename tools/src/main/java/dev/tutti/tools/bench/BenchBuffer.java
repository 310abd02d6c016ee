package dev.tutti.tools.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tutti.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An array or native memory of any numeric primitive, which the benchmark writes and reads as whole numbers. */
final class BenchBuffer {
    private static final int PAGE = 4096;

    private final JavaPrimitive type;
    private final int length;
    private final @Nullable Object array;
    private final MemorySegment memory;
    private final Data data;

    BenchBuffer(JavaPrimitive type, int length, BufferKind kind, Arena arena) {
        this.type = type;
        this.length = length;
        if (kind != BufferKind.HEAP) {
            memory = arena.allocate(length * type.datatype().size(), PAGE);
            data = Data.of(memory, type.datatype());
        } else {
            memory = switch (type) {
                case BYTE, BOOLEAN -> MemorySegment.ofArray(new byte[length]);
                case CHAR -> MemorySegment.ofArray(new char[length]);
                case SHORT -> MemorySegment.ofArray(new short[length]);
                case INT -> MemorySegment.ofArray(new int[length]);
                case LONG -> MemorySegment.ofArray(new long[length]);
                case FLOAT -> MemorySegment.ofArray(new float[length]);
                case DOUBLE -> MemorySegment.ofArray(new double[length]);
            };
            data = viewOf(memory.heapBase().orElseThrow());
        }
        array = memory.heapBase().orElse(null);
    }

    /** Returns the memory as the library sees it. */
    Data data() {
        return data;
    }

    int length() {
        return length;
    }

    void fill(long value) {
        if (array instanceof double[] doubles) {
            Arrays.fill(doubles, (double) value);
        } else if (length > 0) {
            // Each copy doubles the part that is filled.
            set(0, value);
            for (long done = type.datatype().size(); done < memory.byteSize(); done *= 2) {
                MemorySegment.copy(memory, 0, memory, done, Math.min(done, memory.byteSize() - done));
            }
        }
    }

    void set(long index, long value) {
        switch (type) {
            case BYTE, BOOLEAN -> memory.setAtIndex(JAVA_BYTE, index, (byte) value);
            case CHAR -> memory.setAtIndex(JAVA_CHAR, index, (char) value);
            case SHORT -> memory.setAtIndex(JAVA_SHORT, index, (short) value);
            case INT -> memory.setAtIndex(JAVA_INT, index, (int) value);
            case LONG -> memory.setAtIndex(JAVA_LONG, index, value);
            case FLOAT -> memory.setAtIndex(JAVA_FLOAT, index, (float) value);
            case DOUBLE -> memory.setAtIndex(JAVA_DOUBLE, index, (double) value);
        }
    }

    double get(long index) {
        return switch (type) {
            case BYTE, BOOLEAN -> memory.getAtIndex(JAVA_BYTE, index);
            case CHAR -> memory.getAtIndex(JAVA_CHAR, index);
            case SHORT -> memory.getAtIndex(JAVA_SHORT, index);
            case INT -> memory.getAtIndex(JAVA_INT, index);
            case LONG -> (double) memory.getAtIndex(JAVA_LONG, index);
            case FLOAT -> memory.getAtIndex(JAVA_FLOAT, index);
            case DOUBLE -> memory.getAtIndex(JAVA_DOUBLE, index);
        };
    }

    /** Returns what {@link #get} gives for a number that was stored, or added up, in this primitive. */
    double wrapped(long value) {
        return switch (type) {
            case BYTE, BOOLEAN -> (byte) value;
            case CHAR -> (char) value;
            case SHORT -> (short) value;
            case INT -> (int) value;
            case LONG, FLOAT, DOUBLE -> (double) value;
        };
    }

    private static Data viewOf(Object array) {
        return switch (array) {
            case byte[] bytes -> Data.of(bytes);
            case char[] chars -> Data.of(chars);
            case short[] shorts -> Data.of(shorts);
            case int[] ints -> Data.of(ints);
            case long[] longs -> Data.of(longs);
            case float[] floats -> Data.of(floats);
            default -> Data.of((double[]) array);
        };
    }
}
