package dev.tutti.datatype;

import dev.tutti.memory.MemoryKind;
import java.lang.foreign.MemorySegment;

/**
 * Where the packed bytes of one element lie, as a tree whose size depends on the constructors, not on the counts. Finding
 * a packed offset takes a division or a binary search at each level. Addresses count from the element's first packed
 * byte.
 */
public sealed interface TypeLayout permits ContiguousLayout, StridedLayout, IndexedLayout {
    /** What {@link #locate} returns for a range that is not in one piece. */
    long SPLIT = Long.MIN_VALUE;

    /** Returns the number of packed bytes. */
    long size();

    /** Returns the address of a packed range that is not empty, or {@link #SPLIT}. */
    long locate(long from, long length);

    /** Returns the blocks that begin at a packed offset and go on evenly. */
    Stripe stripe(long from);

    /** Moves a packed range, not empty, between the element at {@code address} and an off-heap segment. */
    void move(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long from,
            long length,
            MemorySegment packed,
            long offset);

    /** Moves {@code count} whole elements, {@code stride} bytes apart in memory and {@code step} apart when packed. */
    default void moveEach(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long stride,
            int count,
            MemorySegment packed,
            long offset,
            long step) {
        for (int i = 0; i < count; i++) {
            move(direction, memory, base, address + i * stride, 0, size(), packed, offset + i * step);
        }
    }

    /** Which way bytes move. */
    enum Direction {
        PACK,
        UNPACK
    }
}
