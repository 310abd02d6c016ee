package dev.tutti;

import dev.tutti.memory.StagingBuffer;
import dev.tutti.reduction.Kernel;

/** Divides the floats or doubles of a {@link Data}: in their arrays if it can, and else a piece at a time in a copy. */
final class DataDivision {
    private DataDivision() {}

    static void divide(Data data, int divisor) {
        boolean floats = data.type().primitives == Datatype.FLOAT.primitives;
        if (!floats && data.type().primitives != Datatype.DOUBLE.primitives) {
            throw new BadArgumentException("this", data + " is made neither of floats nor of doubles");
        }
        data.checkWritable(0, data.bytes());
        if (data.overlapsItself()) {
            throw new BadArgumentException("this", data + " overlaps itself. Give each element its own place");
        }
        divide(data, 0, data.bytes(), floats, divisor);
    }

    private static void divide(Data data, long offset, long length, boolean floats, int divisor) {
        long address = data.start + offset;
        boolean typedRange = data.isTypedRange();
        if (typedRange && data.base instanceof float[] array) {
            divide(array, (int) (address / Float.BYTES), (int) (length / Float.BYTES), divisor);
        } else if (typedRange && data.base instanceof double[] array) {
            divide(array, (int) (address / Double.BYTES), (int) (length / Double.BYTES), divisor);
        } else if (typedRange && data.base instanceof JoinedMemory.Parts parts) {
            long end = address + length;
            for (int i = parts.find(address); address < end; i++) {
                long piece = Math.min(end, parts.start(i + 1)) - address;
                divide(parts.part(i), address - parts.start(i), piece, floats, divisor);
                address += piece;
            }
        } else {
            try (StagingBuffer stage = StagingBuffer.take()) {
                Data staged = floats
                        ? Data.of(stage.array(float[].class, StagingBuffer.BYTES / Float.BYTES))
                        : Data.of(stage.array(double[].class, StagingBuffer.BYTES / Double.BYTES));
                for (long done = 0; done < length; done += StagingBuffer.BYTES) {
                    long piece = Math.min(StagingBuffer.BYTES, length - done);
                    data.copyTo(offset + done, staged, 0, piece);
                    divide(staged, 0, piece, floats, divisor);
                    staged.copyTo(0, data, offset + done, piece);
                }
            }
        }
    }

    // Short ranges have a loop of their own, so that they stay out of the profile of the long one.
    private static void divide(float[] values, int first, int count, float divisor) {
        if (count < Kernel.LONG_LOOP) {
            for (int i = first; i < first + count; i++) {
                values[i] /= divisor;
            }
            return;
        }
        for (int i = first; i < first + count; i++) {
            values[i] /= divisor;
        }
    }

    private static void divide(double[] values, int first, int count, double divisor) {
        if (count < Kernel.LONG_LOOP) {
            for (int i = first; i < first + count; i++) {
                values[i] /= divisor;
            }
            return;
        }
        for (int i = first; i < first + count; i++) {
            values[i] /= divisor;
        }
    }
}
