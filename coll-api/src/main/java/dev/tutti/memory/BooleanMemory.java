package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** The bytes of a {@code boolean[]}, which no segment can view: 1 for true, and any byte but 0 reads as true. */
public final class BooleanMemory extends Memory {
    public static final Memory INSTANCE = new BooleanMemory();

    private BooleanMemory() {}

    @Override
    public long byteSize(Object base) {
        return ((boolean[]) base).length;
    }

    @Override
    public void read(Object base, long address, MemorySegment packed, long offset, long length) {
        boolean[] array = (boolean[]) base;
        int first = (int) address;
        int count = (int) length;
        if (OffHeap.is(packed)) {
            MemorySegment target = OffHeap.pin(packed);
            for (int i = 0; i < count; i++) {
                target.set(JAVA_BOOLEAN, offset + i, array[first + i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                packed.set(JAVA_BOOLEAN, offset + i, array[first + i]);
            }
        }
    }

    @Override
    public void write(Object base, long address, MemorySegment packed, long offset, long length) {
        boolean[] array = (boolean[]) base;
        int first = (int) address;
        int count = (int) length;
        if (OffHeap.is(packed)) {
            MemorySegment source = OffHeap.pin(packed);
            for (int i = 0; i < count; i++) {
                array[first + i] = source.get(JAVA_BYTE, offset + i) != 0;
            }
        } else {
            for (int i = 0; i < count; i++) {
                array[first + i] = packed.get(JAVA_BYTE, offset + i) != 0;
            }
        }
    }

    @Override
    public boolean copy(Object base, long address, Object target, long targetAddress, long length) {
        if (!(target instanceof boolean[] array)) {
            return false;
        }
        System.arraycopy((boolean[]) base, (int) address, array, (int) targetAddress, (int) length);
        return true;
    }
}
