package dev.tutti;

import dev.tutti.datatype.StridedLayout;
import dev.tutti.datatype.TypeLayout.Direction;
import dev.tutti.jit.NotInlined;
import dev.tutti.memory.OffHeap;
import dev.tutti.memory.StagingBuffer;
import java.lang.foreign.MemorySegment;

/** Moves packed bytes between any two {@link Data}, with the fewest copies. The caller passes valid, non-empty ranges. */
final class DataCopies {
    private DataCopies() {}

    static void copy(Data source, long offset, Data target, long targetOffset, long length) {
        if (source.contiguous && OffHeap.is(source.base)) {
            target.unpack(targetOffset, OffHeap.cast(source.base), source.start + offset, length);
        } else if (target.contiguous && OffHeap.is(target.base)) {
            source.pack(offset, OffHeap.cast(target.base), target.start + targetOffset, length);
        } else if (!source.contiguous
                || !target.contiguous
                || !source.memory.copy(
                        source.base, source.start + offset, target.base, target.start + targetOffset, length)) {
            stage(source, offset, target, targetOffset, length);
        }
    }

    @NotInlined
    private static void stage(Data source, long offset, Data target, long targetOffset, long length) {
        boolean backwards =
                owner(source) == owner(target) && position(source) + offset < position(target) + targetOffset;
        try (StagingBuffer stage = StagingBuffer.take()) {
            MemorySegment staged = stage.segment();
            for (long done = 0; done < length; done += StagingBuffer.BYTES) {
                long piece = Math.min(StagingBuffer.BYTES, length - done);
                long at = backwards ? length - done - piece : done;
                source.pack(offset + at, staged, 0, piece);
                target.unpack(targetOffset + at, staged, 0, piece);
            }
        }
    }

    /** Packs or unpacks data with gaps. The strided loops see only off-heap segments, which keeps them fast. */
    @NotInlined
    static void moveScattered(Direction direction, Data data, long offset, MemorySegment packed, long at, long length) {
        if (OffHeap.is(packed)) {
            Datatype type = data.type();
            StridedLayout.move(
                    type.map.layout(),
                    type.extent(),
                    direction,
                    data.memory,
                    data.base,
                    data.start,
                    offset,
                    length,
                    packed,
                    at);
        } else if (direction == Direction.PACK) {
            stage(data, offset, Data.of(packed.asSlice(at, length)), 0, length);
        } else {
            stage(Data.of(packed.asSlice(at, length)), 0, data, offset, length);
        }
    }

    static boolean overlap(Data a, Data b) {
        return a.bytes() > 0 && b.bytes() > 0 && overlap(a, 0, a.bytes(), b, 0, b.bytes());
    }

    private static boolean overlap(Data a, long from, long length, Data b, long otherFrom, long otherLength) {
        if (owner(a) == owner(b)) {
            long first = position(a) + address(a, from);
            long second = position(b) + address(b, otherFrom);
            return first < second + (b.contiguous ? otherLength : 1) && second < first + (a.contiguous ? length : 1);
        }
        if (a.base instanceof JoinedMemory.Parts parts) {
            long address = a.start + address(a, from);
            int i = parts.find(address);
            long piece = Math.min(a.contiguous ? length : 1, parts.start(i + 1) - address);
            return overlap(parts.part(i), address - parts.start(i), piece, b, otherFrom, otherLength);
        }
        return b.base instanceof JoinedMemory.Parts && overlap(b, otherFrom, otherLength, a, from, length);
    }

    private static long address(Data data, long offset) {
        return data.contiguous
                ? offset
                : StridedLayout.locate(data.type().map.layout(), data.type().extent(), offset, 1);
    }

    private static Object owner(Data data) {
        return data.base.getClass().isArray() ? data.base : data.memory.owner(data.base);
    }

    private static long position(Data data) {
        return data.memory.position(data.base) + data.start;
    }
}
