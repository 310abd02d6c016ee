package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.tutti.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The bytes of a native or mapped segment. */
public final class NativeMemory extends MemoryKind {
    public static final MemoryKind INSTANCE = new NativeMemory();

    /** Up to this many bytes in a block, loops over its words beat a bulk copy of each block. */
    private static final int SHORT = 32;
    /** Never started, and so the owner of no arena. */
    private static final Thread OTHER_THREAD = new Thread(null, null, "tutti-never-started", 0, false);

    private NativeMemory() {}

    @Override
    public long byteSize(Object base) {
        return OffHeap.cast(base).byteSize();
    }

    @Override
    public void read(Object base, long address, MemorySegment packed, long offset, long length) {
        if (OffHeap.is(packed)) {
            move(base, address, packed, offset, length);
        } else {
            MemorySegment.copy(OffHeap.cast(base), address, packed, offset, length);
        }
    }

    @Override
    public void write(Object base, long address, MemorySegment packed, long offset, long length) {
        if (OffHeap.is(packed)) {
            move(packed, offset, base, address, length);
        } else {
            MemorySegment.copy(packed, offset, OffHeap.cast(base), address, length);
        }
    }

    @Override
    public void gather(
            Object base,
            long address,
            long stride,
            MemorySegment packed,
            long offset,
            long step,
            long block,
            int count) {
        moveBlocks(base, address, stride, packed, offset, step, block, count);
    }

    @Override
    public void scatter(
            Object base,
            long address,
            long stride,
            MemorySegment packed,
            long offset,
            long step,
            long block,
            int count) {
        moveBlocks(packed, offset, step, base, address, stride, block, count);
    }

    @Override
    public Optional<MemorySegment> offHeap(Object base, long address, long length) {
        return Optional.of(OffHeap.cast(base).asSlice(address, length));
    }

    @Override
    @NotInlined
    public boolean isConfined(Object base) {
        return !OffHeap.cast(base).isAccessibleBy(OTHER_THREAD);
    }

    @Override
    public Object owner(Object base) {
        return ADDRESS_SPACE;
    }

    @Override
    public long position(Object base) {
        return OffHeap.cast(base).address();
    }

    @NotInlined
    private static void move(Object source, long from, Object target, long to, long length) {
        MemorySegment.copy(OffHeap.cast(source), from, OffHeap.cast(target), to, length);
    }

    private static void moveBlocks(
            Object source, long from, long fromStride, Object target, long to, long toStride, long block, int count) {
        if (block > SHORT || block % Integer.BYTES != 0) {
            for (int i = 0; i < count; i++) {
                move(source, from + i * fromStride, target, to + i * toStride, block);
            }
            return;
        }
        long done = 0;
        for (; done + Long.BYTES <= block; done += Long.BYTES) {
            moveLongs(source, from + done, fromStride, target, to + done, toStride, count);
        }
        if (done < block) {
            moveInts(source, from + done, fromStride, target, to + done, toStride, count);
        }
    }

    @NotInlined
    private static void moveLongs(
            Object source, long from, long fromStride, Object target, long to, long toStride, int count) {
        MemorySegment in = OffHeap.cast(source);
        MemorySegment out = OffHeap.cast(target);
        for (int i = 0; i < count; i++) {
            out.set(JAVA_LONG_UNALIGNED, to + i * toStride, in.get(JAVA_LONG_UNALIGNED, from + i * fromStride));
        }
    }

    @NotInlined
    private static void moveInts(
            Object source, long from, long fromStride, Object target, long to, long toStride, int count) {
        MemorySegment in = OffHeap.cast(source);
        MemorySegment out = OffHeap.cast(target);
        for (int i = 0; i < count; i++) {
            out.set(JAVA_INT_UNALIGNED, to + i * toStride, in.get(JAVA_INT_UNALIGNED, from + i * fromStride));
        }
    }
}
