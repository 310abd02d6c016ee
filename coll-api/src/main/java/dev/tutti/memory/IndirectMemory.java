package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** A segment that the loops cannot access directly: its byte order is foreign, or its array is read-only and hidden. */
public final class IndirectMemory extends MemoryKind {
    public static final MemoryKind INSTANCE = new IndirectMemory();

    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;

    private record Base(MemorySegment segment, ValueLayout stored, ValueLayout packed) {}

    private IndirectMemory() {}

    /** Returns the base for a segment in which each group of {@code width} bytes is reversed; 1 reverses nothing. */
    public static Object base(MemorySegment segment, int width) {
        ValueLayout packed = switch (width) {
            case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
            case 8 -> ValueLayout.JAVA_LONG_UNALIGNED;
            default -> JAVA_BYTE;
        };
        return new Base(segment, width == 1 ? packed : packed.withOrder(FOREIGN), packed);
    }

    @Override
    public long byteSize(Object base) {
        return ((Base) base).segment.byteSize();
    }

    @Override
    public void read(Object base, long address, MemorySegment packed, long offset, long length) {
        Base memory = (Base) base;
        long width = memory.stored.byteSize();
        for (long done = 0; done < length; ) {
            long at = address + done;
            long whole = at % width == 0 ? (length - done) / width : 0;
            if (whole > 0) {
                MemorySegment.copy(memory.segment, memory.stored, at, packed, memory.packed, offset + done, whole);
                done += whole * width;
            } else {
                packed.set(JAVA_BYTE, offset + done++, memory.segment.get(JAVA_BYTE, at ^ (width - 1)));
            }
        }
    }

    @Override
    public void write(Object base, long address, MemorySegment packed, long offset, long length) {
        Base memory = (Base) base;
        long width = memory.stored.byteSize();
        for (long done = 0; done < length; ) {
            long at = address + done;
            long whole = at % width == 0 ? (length - done) / width : 0;
            if (whole > 0) {
                MemorySegment.copy(packed, memory.packed, offset + done, memory.segment, memory.stored, at, whole);
                done += whole * width;
            } else {
                memory.segment.set(JAVA_BYTE, at ^ (width - 1), packed.get(JAVA_BYTE, offset + done++));
            }
        }
    }

    @Override
    public boolean isConfined(Object base) {
        MemorySegment segment = ((Base) base).segment;
        return OffHeap.is(segment) && NativeMemory.INSTANCE.isConfined(segment);
    }

    @Override
    public Object owner(Object base) {
        MemorySegment segment = ((Base) base).segment;
        return segment.isNative() ? ADDRESS_SPACE : segment.heapBase().orElse(base);
    }

    @Override
    public long position(Object base) {
        return ((Base) base).segment.address();
    }
}
