package dev.tutti.memory;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * How to reach the bytes of one kind of memory, in native byte order. A range may cut a primitive in two.
 *
 * <p>Each kind is one stateless object, and the memory itself is the argument {@code base}: so viewing an array
 * allocates nothing here, and each kind's loops have a profile of their own.
 */
public abstract class MemoryKind {
    /** The {@link #owner} of all off-heap memory. */
    static final Object ADDRESS_SPACE = new Object();

    protected MemoryKind() {}

    /** Returns the kind of an array of primitives. */
    public static MemoryKind ofArray(Object array) {
        // Not a pattern switch, whose first use costs milliseconds of start-up.
        return switch (array.getClass().componentType().getName()) {
            case "byte" -> ByteMemory.INSTANCE;
            case "char" -> CharMemory.INSTANCE;
            case "short" -> ShortMemory.INSTANCE;
            case "int" -> IntMemory.INSTANCE;
            case "long" -> LongMemory.INSTANCE;
            case "float" -> FloatMemory.INSTANCE;
            case "double" -> DoubleMemory.INSTANCE;
            default -> BooleanMemory.INSTANCE;
        };
    }

    public abstract long byteSize(Object base);

    /** Copies from the memory to {@code packed}. */
    public abstract void read(Object base, long address, MemorySegment packed, long offset, long length);

    /** Copies from {@code packed} to the memory. */
    public abstract void write(Object base, long address, MemorySegment packed, long offset, long length);

    /** Copies from the memory to {@code packed} and returns true, or returns false if only a segment will do. */
    public boolean read(Object base, long address, TypedViews packed, int offset, int length) {
        return false;
    }

    /** Copies from {@code packed} to the memory and returns true, or returns false if only a segment will do. */
    public boolean write(Object base, long address, TypedViews packed, int offset, int length) {
        return false;
    }

    /** Reads {@code count} blocks, {@code stride} bytes apart here and {@code step} apart in an off-heap segment. */
    public void gather(
            Object base,
            long address,
            long stride,
            MemorySegment packed,
            long offset,
            long step,
            long block,
            int count) {
        for (int i = 0; i < count; i++) {
            read(base, address + i * stride, packed, offset + i * step, block);
        }
    }

    /** The reverse of {@link #gather}. */
    public void scatter(
            Object base,
            long address,
            long stride,
            MemorySegment packed,
            long offset,
            long step,
            long block,
            int count) {
        for (int i = 0; i < count; i++) {
            write(base, address + i * stride, packed, offset + i * step, block);
        }
    }

    /** Copies straight into another base and returns true, or returns false if this kind has no such way. */
    public boolean copy(Object base, long address, Object target, long targetAddress, long length) {
        return false;
    }

    /** Returns the range as off-heap memory, if it lies there in one piece and in native order. */
    public Optional<MemorySegment> offHeap(Object base, long address, long length) {
        return Optional.empty();
    }

    /** Returns whether only one thread may touch the memory. */
    public boolean isConfined(Object base) {
        return false;
    }

    /** Returns what the memory is a part of: two bases can share bytes only if this is the same object. */
    public Object owner(Object base) {
        return base;
    }

    /** Returns where address 0 lies in the {@link #owner}. */
    public long position(Object base) {
        return 0;
    }
}
