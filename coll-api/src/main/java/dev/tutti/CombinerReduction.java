package dev.tutti;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Runs an {@link Op.Combiner}, on copies of the operands that are laid out by their datatype, a batch at a time. */
final class CombinerReduction {
    private static final long BATCH_BYTES = 16 * 1024;

    private CombinerReduction() {}

    static void combine(
            Op.Combiner combiner,
            Datatype type,
            Data left,
            long leftOffset,
            Data right,
            long rightOffset,
            Data target,
            long targetOffset,
            long length) {
        long size = type.size();
        long total = length / size;
        long pitch = Math.max(size, Math.abs(type.extent()));
        // With no extent, all elements of a batch would lie on one another.
        int batch = type.extent() == 0 ? 1 : (int) Math.min(total, Math.max(1, BATCH_BYTES / pitch));
        // A fresh arena, since the user's code may keep the segments.
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ins = arena.allocate(room(type, batch), Long.BYTES);
            MemorySegment inOuts = arena.allocate(room(type, batch), Long.BYTES);
            for (long first = 0; first < total; first += batch) {
                int count = (int) Math.min(batch, total - first);
                MemorySegment in = ins.asSlice(0, room(type, count));
                MemorySegment inOut = inOuts.asSlice(0, room(type, count));
                Data results = elements(inOut, type, count);
                left.copyTo(leftOffset + first * size, elements(in, type, count), 0, count * size);
                right.copyTo(rightOffset + first * size, results, 0, count * size);
                combiner.combine(in, inOut, count, type);
                results.copyTo(0, target, targetOffset + first * size, count * size);
            }
        }
    }

    /** Includes the last element's trailing padding, so that the segment is a whole number of C structs. */
    private static long room(Datatype type, int count) {
        long end = Math.max(type.trueLowerBound() + type.trueExtent(), Math.min(type.upperBound(), type.extent()));
        return type.origin(count) + Math.max(0, end + Math.max(0, (count - 1) * type.extent()));
    }

    private static Data elements(MemorySegment segment, Datatype type, int count) {
        return Data.of(segment).slice(type.origin(count), 0).as(count, type);
    }
}
