package dev.tutti.testkit.model;

import java.util.SplittableRandom;

/**
 * Draws the values that a rank sends, so that each rank's can show in the result. Uniform bits would not do: among nine
 * ranks their product and their bitwise and are nearly always 0.
 *
 * @param lossy whether floating-point values keep to magnitudes from 0.5 to 2, which any compressed format can hold
 */
record Operands(Arithmetic arithmetic, boolean lossy) {
    private static final double[] EXTREMES = {
        Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Float.MAX_VALUE, Float.MIN_VALUE
    };

    long[] draw(int length, SplittableRandom random) {
        PredefinedType type = arithmetic.type();
        long[] values = new long[length * type.parts];
        for (int i = 0; i < values.length; i++) {
            long bits = random.nextLong();
            if (type.isPair()) {
                values[i] = i % 2 == 0 ? oneOfFew(i, bits) : index(bits);
            } else {
                values[i] = type.first.isFloating() ? real(i, bits) : integer(bits, random);
            }
        }
        return values;
    }

    private long integer(long bits, SplittableRandom random) {
        Primitive primitive = arithmetic.type().first;
        long nonZero = primitive.narrow(bits) == 0 ? 1 : bits;
        return primitive.narrow(
                switch (arithmetic.op()) {
                    case PROD -> random.nextInt(8) == 0 ? bits : bits | 1;
                    case LAND -> random.nextInt(5) == 0 ? 0 : nonZero;
                    case LOR -> random.nextInt(5) == 0 ? nonZero : 0;
                    case LXOR -> random.nextBoolean() ? nonZero : 0;
                    case BAND -> bits | random.nextLong() | random.nextLong();
                    case BOR -> bits & random.nextLong() & random.nextLong();
                    default -> bits;
                });
    }

    /** Returns a number with a full fraction. The terms of one sum share their sign, so its error is relative to it. */
    private long real(int position, long bits) {
        ModelOp op = arithmetic.op();
        Primitive primitive = arithmetic.type().first;
        if (!lossy && (op == ModelOp.MIN || op == ModelOp.MAX) && (bits & 0xE0) == 0) {
            return extreme(bits);
        }
        int exponent = lossy || op == ModelOp.PROD ? (int) (bits & 1) - 1 : (int) (bits & 15) - 8;
        double magnitude = Double.longBitsToDouble(((1023L + exponent) << 52) | (bits >>> 12));
        boolean negative = (op == ModelOp.SUM || op == ModelOp.AVG) ? position % 3 == 2 : (bits & 16) != 0;
        return primitive.round(negative ? -magnitude : magnitude);
    }

    /** Returns one of four values for each position, so that ranks often tie. Reals lie too far apart to round alike. */
    private long oneOfFew(int position, long bits) {
        Primitive primitive = arithmetic.type().first;
        int choice = (int) (bits & 3);
        long scrambled = (4L * position + choice + 1) * 0x9E3779B97F4A7C15L;
        if (!primitive.isFloating()) {
            return primitive.narrow(scrambled >> (Long.SIZE - Byte.SIZE * primitive.size));
        }
        if (!lossy && (bits & 0xE0) == 0) {
            return extreme(bits);
        }
        double magnitude = (choice < 2 ? 0.6 : 1.6) + 0x1p-56 * (scrambled >>> 11);
        return primitive.round(choice % 2 == 0 ? magnitude : -magnitude);
    }

    /** Returns an index that is not negative, and uses all the bits that its primitive has for whole numbers. */
    private long index(long bits) {
        Primitive primitive = arithmetic.type().last;
        return switch (primitive) {
            case FLOAT -> primitive.round((double) (bits >>> 40));
            case DOUBLE -> primitive.round((double) (bits >>> 11));
            case LONG -> bits >>> 1;
            default -> bits >>> 33;
        };
    }

    private long extreme(long bits) {
        return arithmetic.type().first.round(EXTREMES[(int) (bits >>> 33) % EXTREMES.length]);
    }
}
