package dev.tutti.reduction;

/**
 * What the JDK lacks for rounding errors and for conversions between floating-point formats.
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
        return (short) floatBitsToBfloat16(Float.floatToRawIntBits(value));
    }

    /** Rounds to the nearest, and a tie to even. It has no branch, so that a loop over it is vectorised. */
    public static int floatBitsToBfloat16(int bits) {
        // All ones for NaN, which must neither be rounded nor lose its whole fraction.
        int nan = (0x7F80_0000 - (bits & 0x7FFF_FFFF)) >> 31;
        int increment = (0x7FFF + (bits >>> 16 & 1)) & ~nan;
        return (bits + increment) >>> 16 | (nan & 0x40);
    }

    /** Returns exactly what {@code sum = a + b} has lost, by Knuth's TwoSum. It is not finite if anything overflows. */
    public static double error(double a, double b, double sum) {
        double roundedB = sum - a;
        return (a - (sum - roundedB)) + (b - roundedB);
    }

    /** Returns whether {@code sum = a + b} is finite and has lost nothing. Subtracting the larger operand never rounds. */
    public static boolean isExact(double a, double b, double sum) {
        return sum - a == b && sum - b == a;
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
