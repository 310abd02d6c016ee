package dev.tutti;

import dev.tutti.memory.StagingBuffer;
import dev.tutti.reduction.Kernel;
import dev.tutti.reduction.Rounding;
import java.lang.foreign.MemorySegment;

/**
 * Converts {@link Data} between floating-point formats, by way of floats. Each piece is copied to arrays that stay in
 * the cache, so the loops are vectorised whatever the memory and the datatype.
 */
final class DataConversions {
    private static final int PIECE = StagingBuffer.BYTES / Double.BYTES;

    private DataConversions() {}

    static void convert(Data source, Data target) {
        Datatype from = format(source, "this");
        Datatype to = format(target, "target");
        long count = source.bytes() / from.size();
        if (target.bytes() != count * to.size()) {
            throw new BadArgumentException(
                    "target", "holds " + target.bytes() / to.size() + " numbers, but " + source + " holds " + count);
        }
        if (from == to) {
            source.copyTo(target);
            return;
        }
        if (source.overlaps(target)) {
            throw new BadArgumentException("target", "overlaps the numbers that are converted. Give separate memory");
        }
        try (StagingBuffer stage = StagingBuffer.take();
                StagingBuffer between = StagingBuffer.take()) {
            for (long first = 0; first < count; first += PIECE) {
                int length = (int) Math.min(PIECE, count - first);
                if (to == Datatype.FLOAT) {
                    toFloats(source, from, first, target, first, length, false, stage);
                } else if (from == Datatype.FLOAT) {
                    fromFloats(source, first, target, to, first, length, stage);
                } else {
                    Data floats = Data.of(floats(between));
                    toFloats(source, from, first, floats, 0, length, true, stage);
                    fromFloats(floats, 0, target, to, first, length, stage);
                }
            }
        }
    }

    private static Datatype format(Data data, String argument) {
        Datatype type = data.type();
        if (type.basic == null || !type.basic.isFloating()) {
            throw new BadArgumentException(
                    argument,
                    data + " is not made of one of DOUBLE, FLOAT, FLOAT16 and BFLOAT16. Say which format shorts or"
                            + " bytes hold, as in Data.of(shorts).as(Datatype.BFLOAT16)");
        }
        return type.onlyPrimitive().orElseThrow();
    }

    /** Converts a piece to floats. Doubles are rounded to odd if they will be {@code roundedAgain}. */
    private static void toFloats(
            Data source,
            Datatype format,
            long first,
            Data target,
            long targetFirst,
            int count,
            boolean roundedAgain,
            StagingBuffer stage) {
        if (format == Datatype.DOUBLE) {
            copy(source, first, Data.of(doubles(stage)), 0, count, Double.BYTES);
            narrow(doubles(stage), floats(stage), padded(count), roundedAgain);
            copy(Data.of(floats(stage)), 0, target, targetFirst, count, Float.BYTES);
        } else if (format == Datatype.FLOAT16) {
            copy(source, first, Data.of(shorts(stage)), 0, count, Short.BYTES);
            widenFloat16(shorts(stage), floats(stage), padded(count));
            copy(Data.of(floats(stage)), 0, target, targetFirst, count, Float.BYTES);
        } else {
            // JDK 25 does not vectorise Float.intBitsToFloat, so the bits become floats by being copied.
            copy(source, first, Data.of(shorts(stage)), 0, count, Short.BYTES);
            widenBfloat16(shorts(stage), ints(stage), padded(count));
            target.unpack(targetFirst * Float.BYTES, MemorySegment.ofArray(ints(stage)), 0, (long) count * Float.BYTES);
        }
    }

    private static void fromFloats(
            Data source, long first, Data target, Datatype format, long targetFirst, int count, StagingBuffer stage) {
        if (format == Datatype.DOUBLE) {
            copy(source, first, Data.of(floats(stage)), 0, count, Float.BYTES);
            widen(floats(stage), doubles(stage), padded(count));
            copy(Data.of(doubles(stage)), 0, target, targetFirst, count, Double.BYTES);
        } else if (format == Datatype.FLOAT16) {
            copy(source, first, Data.of(floats(stage)), 0, count, Float.BYTES);
            narrowFloat16(floats(stage), shorts(stage), padded(count));
            copy(Data.of(shorts(stage)), 0, target, targetFirst, count, Short.BYTES);
        } else {
            source.pack(first * Float.BYTES, MemorySegment.ofArray(ints(stage)), 0, (long) count * Float.BYTES);
            narrowBfloat16(ints(stage), shorts(stage), padded(count));
            copy(Data.of(shorts(stage)), 0, target, targetFirst, count, Short.BYTES);
        }
    }

    /** Converting what lies beyond a short piece does no harm, and keeps the loops vectorised. */
    private static int padded(int count) {
        return Math.max(count, Kernel.LONG_LOOP);
    }

    private static double[] doubles(StagingBuffer stage) {
        return stage.array(double[].class, StagingBuffer.BYTES / Double.BYTES);
    }

    private static float[] floats(StagingBuffer stage) {
        return stage.array(float[].class, StagingBuffer.BYTES / Float.BYTES);
    }

    private static int[] ints(StagingBuffer stage) {
        return stage.array(int[].class, StagingBuffer.BYTES / Integer.BYTES);
    }

    private static short[] shorts(StagingBuffer stage) {
        return stage.array(short[].class, StagingBuffer.BYTES / Short.BYTES);
    }

    private static void copy(Data source, long first, Data target, long targetFirst, long count, int width) {
        source.copyTo(first * width, target, targetFirst * width, count * width);
    }

    private static void widen(float[] from, double[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[i];
        }
    }

    private static void narrow(double[] from, float[] to, int count, boolean toOdd) {
        for (int i = 0; i < count; i++) {
            to[i] = toOdd ? Rounding.toOddFloat(from[i]) : (float) from[i];
        }
    }

    private static void widenFloat16(short[] from, float[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Float.float16ToFloat(from[i]);
        }
    }

    private static void narrowFloat16(float[] from, short[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Float.floatToFloat16(from[i]);
        }
    }

    // JDK 25 vectorises the arithmetic only in a loop that does not also change the width.
    private static void widenBfloat16(short[] from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[i];
        }
        for (int i = 0; i < count; i++) {
            to[i] <<= 16;
        }
    }

    private static void narrowBfloat16(int[] from, short[] to, int count) {
        for (int i = 0; i < count; i++) {
            from[i] = Rounding.floatBitsToBfloat16(from[i]);
        }
        for (int i = 0; i < count; i++) {
            to[i] = (short) from[i];
        }
    }
}
