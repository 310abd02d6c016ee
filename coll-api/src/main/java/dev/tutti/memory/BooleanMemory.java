package dev.tutti.memory;

import java.lang.foreign.MemorySegment;

/** The bytes of a {@code boolean[]}, which no segment can view: 1 for true, and any byte but 0 reads as true. */
public final class BooleanMemory extends MemoryKind {
    public static final MemoryKind INSTANCE = new BooleanMemory();

    private BooleanMemory() {}

    @Override
    public long byteSize(Object base) {
        return ((boolean[]) base).length;
    }

    @Override
    public void read(Object base, long address, MemorySegment packed, long offset, long length) {
        boolean[] array = (boolean[]) base;
        try (StagingBuffer stage = StagingBuffer.take()) {
            byte[] bytes = stage.array(byte[].class, StagingBuffer.BYTES);
            for (long done = 0; done < length; done += StagingBuffer.BYTES) {
                int first = (int) (address + done);
                int count = (int) Math.min(StagingBuffer.BYTES, length - done);
                for (int i = 0; i < count; i++) {
                    bytes[i] = array[first + i] ? (byte) 1 : 0;
                }
                ByteMemory.INSTANCE.read(bytes, 0, packed, offset + done, count);
            }
        }
    }

    @Override
    public void write(Object base, long address, MemorySegment packed, long offset, long length) {
        boolean[] array = (boolean[]) base;
        try (StagingBuffer stage = StagingBuffer.take()) {
            byte[] bytes = stage.array(byte[].class, StagingBuffer.BYTES);
            for (long done = 0; done < length; done += StagingBuffer.BYTES) {
                int first = (int) (address + done);
                int count = (int) Math.min(StagingBuffer.BYTES, length - done);
                ByteMemory.INSTANCE.write(bytes, 0, packed, offset + done, count);
                for (int i = 0; i < count; i++) {
                    array[first + i] = bytes[i] != 0;
                }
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
