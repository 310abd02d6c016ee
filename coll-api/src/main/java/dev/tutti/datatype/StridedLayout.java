package dev.tutti.datatype;

import dev.tutti.memory.MemoryKind;
import java.lang.foreign.MemorySegment;

/** Copies of one layout at a fixed stride, which may be negative. */
public record StridedLayout(long count, long stride, TypeLayout item, long size) implements TypeLayout {
    /** Whole items move field by field, in batches of this many packed bytes so that each pass finds them cached. */
    private static final int BATCH = 4096;

    /** Returns the simplest layout of that many copies. */
    static TypeLayout of(long count, long stride, TypeLayout item) {
        long size = Math.multiplyExact(count, item.size());
        if (count == 1) {
            return item;
        }
        if (size == 0 || (item instanceof ContiguousLayout && stride == item.size())) {
            return new ContiguousLayout(size);
        }
        if (item instanceof StridedLayout inner && stride % inner.count == 0 && stride / inner.count == inner.stride) {
            return new StridedLayout(count * inner.count, inner.stride, inner.item, size);
        }
        return new StridedLayout(count, stride, item, size);
    }

    @Override
    public long locate(long from, long length) {
        return locate(item, stride, from, length);
    }

    /** {@link TypeLayout#locate} for as many items as the range needs. */
    public static long locate(TypeLayout item, long stride, long from, long length) {
        long inside = from % item.size();
        long address = inside + length <= item.size() ? item.locate(inside, length) : SPLIT;
        return address == SPLIT ? SPLIT : from / item.size() * stride + address;
    }

    @Override
    public Stripe stripe(long from) {
        return stripe(item, count, stride, from);
    }

    /** {@link TypeLayout#stripe} for that many items. */
    public static Stripe stripe(TypeLayout item, long count, long stride, long from) {
        long index = from / item.size();
        long inside = from % item.size();
        return inside == 0 && item instanceof ContiguousLayout
                ? new Stripe(index * stride, item.size(), count - index, stride)
                : item.stripe(inside).shifted(index * stride);
    }

    @Override
    public void move(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long from,
            long length,
            MemorySegment packed,
            long offset) {
        move(item, stride, direction, memory, base, address, from, length, packed, offset);
    }

    /** {@link TypeLayout#move} for as many items as the range needs. */
    public static void move(
            TypeLayout item,
            long stride,
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long from,
            long length,
            MemorySegment packed,
            long offset) {
        long size = item.size();
        long at = address + from / size * stride;
        long inside = from % size;
        long done = 0;
        if (inside > 0) {
            done = Math.min(length, size - inside);
            item.move(direction, memory, base, at, inside, done, packed, offset);
            at += stride;
        }
        long whole = (length - done) / size;
        while (whole > 0) {
            int batch = (int) Math.min(whole, BATCH / size + 1);
            item.moveEach(direction, memory, base, at, stride, batch, packed, offset + done, size);
            at += batch * stride;
            done += batch * size;
            whole -= batch;
        }
        if (done < length) {
            item.move(direction, memory, base, at, 0, length - done, packed, offset + done);
        }
    }

    @Override
    public void moveEach(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long outerStride,
            int outerCount,
            MemorySegment packed,
            long offset,
            long step) {
        if (count >= outerCount) {
            TypeLayout.super.moveEach(direction, memory, base, address, outerStride, outerCount, packed, offset, step);
            return;
        }
        // The longer loop goes inside.
        for (long i = 0; i < count; i++) {
            item.moveEach(
                    direction,
                    memory,
                    base,
                    address + i * stride,
                    outerStride,
                    outerCount,
                    packed,
                    offset + i * item.size(),
                    step);
        }
    }
}
