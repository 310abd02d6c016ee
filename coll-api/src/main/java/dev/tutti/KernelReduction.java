package dev.tutti;

import dev.tutti.memory.OffHeap;
import dev.tutti.memory.StagingBuffer;
import dev.tutti.reduction.Kernel;
import dev.tutti.reduction.KernelTable;
import java.lang.foreign.MemorySegment;

/** Runs a kernel on any three {@link Data}. Those that it cannot access directly go through a staging buffer. */
final class KernelReduction {
    private KernelReduction() {}

    static void combine(
            KernelTable.Entry entry,
            Data left,
            long leftOffset,
            Data right,
            long rightOffset,
            Data target,
            long targetOffset,
            long length) {
        Kernel kernel = entry.forward();
        int unit = entry.unit();
        long leftAt = left.start + leftOffset;
        long rightAt = right.start + rightOffset;
        if (left.contiguous && OffHeap.is(left.base)) {
            combine(kernel, unit, OffHeap.cast(left.base), leftAt, right, rightOffset, target, targetOffset, length);
            return;
        }
        if (right.contiguous && OffHeap.is(right.base)) {
            combine(
                    entry.flipped(),
                    unit,
                    OffHeap.cast(right.base),
                    rightAt,
                    left,
                    leftOffset,
                    target,
                    targetOffset,
                    length);
            return;
        }
        boolean inStep = left.contiguous
                && right.contiguous
                && target.contiguous
                && leftAt == rightAt
                && leftAt == target.start + targetOffset;
        if (inStep && kernel.combineArrays(left.base, right.base, target.base, leftAt, length)) {
            return;
        }
        try (StagingBuffer stage = StagingBuffer.take()) {
            MemorySegment staged = stage.segment();
            int most = StagingBuffer.BYTES - StagingBuffer.BYTES % unit;
            for (long done = 0; done < length; done += most) {
                long piece = Math.min(most, length - done);
                left.pack(leftOffset + done, staged, 0, piece);
                combine(kernel, unit, staged, 0, right, rightOffset + done, target, targetOffset + done, piece);
            }
        }
    }

    /** The left operand is off the heap. */
    static void combine(
            Kernel kernel,
            int unit,
            MemorySegment left,
            long leftOffset,
            Data right,
            long rightOffset,
            Data target,
            long targetOffset,
            long length) {
        long rightAt = right.start + rightOffset;
        long targetAt = target.start + targetOffset;
        if (canAccess(kernel, right, rightAt) && canAccess(kernel, target, targetAt)) {
            kernel.combine(left, leftOffset, right.base, rightAt, target.base, targetAt, length);
        } else {
            stage(kernel, unit, left, leftOffset, right, rightOffset, target, targetOffset, length);
        }
    }

    private static void stage(
            Kernel kernel,
            int unit,
            MemorySegment left,
            long leftOffset,
            Data right,
            long rightOffset,
            Data target,
            long targetOffset,
            long length) {
        long targetAt = target.start + targetOffset;
        boolean direct = canAccess(kernel, target, targetAt);
        try (StagingBuffer stage = StagingBuffer.take()) {
            MemorySegment staged = stage.segment();
            int most = StagingBuffer.BYTES - StagingBuffer.BYTES % unit;
            for (long done = 0; done < length; done += most) {
                long piece = Math.min(most, length - done);
                right.pack(rightOffset + done, staged, 0, piece);
                if (direct) {
                    kernel.combine(left, leftOffset + done, staged, 0, target.base, targetAt + done, piece);
                } else {
                    kernel.combine(left, leftOffset + done, staged, 0, staged, 0, piece);
                    target.unpack(targetOffset + done, staged, 0, piece);
                }
            }
        }
    }

    private static boolean canAccess(Kernel kernel, Data data, long address) {
        return data.contiguous && kernel.canAccess(data.base, address);
    }
}
