package dev.tutti.reduction;

/**
 * The conversions between floating-point formats that the JDK lacks.
 *
 * <p>Rounding to the nearest twice can miss the nearest, if the first result is a tie for the second. <em>Rounding to
 * odd</em> cannot: of an inexact number's two neighbours it takes the one whose last bit is 1, which is never a tie in a
 * format that has at least two bits fewer.
 */
public final class Rounding {
    private Rounding() {}

    static float bfloat16ToFloat(short half) {
        return Float.intBitsToFloat(half << 16);
    }

    static short floatToBfloat16(float value) {
        return floatBitsToBfloat16(Float.floatToRawIntBits(value));
    }

    /** Rounds to the nearest, and a tie to even. It has no branch, so that a loop over it is vectorised. */
    public static short floatBitsToBfloat16(int bits) {
        // All ones for NaN, which must neither be rounded nor lose its whole fraction.
        int nan = (0x7F80_0000 - (bits & 0x7FFF_FFFF)) >> 31;
        int increment = (0x7FFF + (bits >>> 16 & 1)) & ~nan;
        return (short) ((bits + increment) >>> 16 | (nan & 0x40));
    }

    /** Rounds a double to odd. */
    public static float toOddFloat(double value) {
        float nearest = (float) value;
        boolean keep = nearest == value || (Float.floatToRawIntBits(nearest) & 1) != 0;
        return keep ? nearest : Math.nextAfter(nearest, value);
    }

    /** Rounds a number to odd, given the double nearest to it and the sign of the rest. A rest of NaN counts as 0. */
    public static double toOdd(double nearest, double rest) {
        if (Math.abs(rest) > 0 && (Double.doubleToRawLongBits(nearest) & 1) == 0) {
            return rest > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
        }
        return nearest;
    }
}
