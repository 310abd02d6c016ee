package dev.tutti.datatype;

import dev.tutti.memory.MemoryKind;
import java.lang.foreign.MemorySegment;

/** Bytes with no gap between them. */
public record ContiguousLayout(long size) implements TypeLayout {
    @Override
    public long locate(long from, long length) {
        return from;
    }

    @Override
    public Stripe stripe(long from) {
        return new Stripe(from, size - from, 1, 0);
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
        if (direction == Direction.PACK) {
            memory.read(base, address + from, packed, offset, length);
        } else {
            memory.write(base, address + from, packed, offset, length);
        }
    }

    @Override
    public void moveEach(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long stride,
            int count,
            MemorySegment packed,
            long offset,
            long step) {
        if (direction == Direction.PACK) {
            memory.gather(base, address, stride, packed, offset, step, size, count);
        } else {
            memory.scatter(base, address, stride, packed, offset, step, size, count);
        }
    }
}
