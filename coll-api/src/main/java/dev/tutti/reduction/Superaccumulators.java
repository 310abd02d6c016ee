package dev.tutti.reduction;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums of doubles in fixed point, wide enough never to round.
 *
 * <p>A sum is an integer in base 2^32, in units of 2^{@link #UNIT}. Its digits are signed longs, whose spare bits hold
 * carries that have not been passed on yet. A term adds to the two digits that its exponent selects. Each place has an
 * array with that digit of every sum, which is made when a sum first needs it.
 */
public final class Superaccumulators {
    private static final int UNIT = Double.MIN_EXPONENT - Double.PRECISION;
    private static final int DIGITS = 68;
    private static final long DIGIT_MASK = 0xFFFF_FFFFL;

    /** A digit of this magnitude is carried, long before the next term could overflow it. */
    private static final long FULL = 1L << 62;

    // Two more places say whether a sum has had an infinite term of that sign. NaN counts as both.
    private static final int PLUS_INFINITY = DIGITS;
    private static final int MINUS_INFINITY = DIGITS + 1;

    public static final int PLACES = DIGITS + 2;

    private static final int FRACTION_BITS = Double.PRECISION - 1;
    private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
    private static final int NOT_FINITE = 0x7FF;

    private final int length;
    private final long[] @Nullable [] digits = new long[PLACES][];

    /** The range of the digits that have an array. */
    private int lowest = DIGITS;

    private int highest = -1;

    public Superaccumulators(int length) {
        this.length = length;
    }

    public void add(int index, double term) {
        long bits = Double.doubleToRawLongBits(term);
        int exponent = (int) (bits >>> FRACTION_BITS) & NOT_FINITE;
        if (exponent != 0 && exponent != NOT_FINITE) {
            add(index, bits, exponent, (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT);
        } else if (exponent == 0 && term != 0) {
            add(index, bits, 1, bits & (HIDDEN_BIT - 1));
        } else if (exponent != 0) {
            if (term != Double.NEGATIVE_INFINITY) {
                place(PLUS_INFINITY)[index] = 1;
            }
            if (term != Double.POSITIVE_INFINITY) {
                place(MINUS_INFINITY)[index] = 1;
            }
        }
    }

    private void add(int index, long bits, int exponent, long significand) {
        long signed = significand * (bits >> 63 | 1);
        int place = exponent >>> 5;
        int shift = exponent & 31;
        long[] low = place(place);
        long[] high = place(place + 1);
        long lower = low[index] + ((signed << shift) & DIGIT_MASK);
        long upper = high[index] + (signed >> (32 - shift));
        low[index] = lower;
        high[index] = upper;
        if (((lower + FULL) | (upper + FULL)) < 0) {
            carry(index, place);
            carry(index, place + 1);
        }
    }

    /** Returns the double nearest to a sum; for 0, that is 0.0. */
    public double get(int index) {
        boolean plus = digit(PLUS_INFINITY, index) != 0;
        boolean minus = digit(MINUS_INFINITY, index) != 0;
        if (plus || minus) {
            return plus == minus ? Double.NaN : plus ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int last = highest;
        while (last >= lowest && digit(last, index) == 0) {
            last--;
        }
        if (last < lowest) {
            return 0;
        }
        // Unless carries are pending, the highest digit has the sum's sign.
        int sign = Long.signum(digit(last, index));
        double magnitude = round(index, lowest, last, sign);
        return magnitude >= 0 ? sign * magnitude + 0.0 : -sign * round(index, lowest, last, -sign);
    }

    public void clear() {
        for (long[] digit : digits) {
            if (digit != null) {
                Arrays.fill(digit, 0);
            }
        }
    }

    /** Returns the digit that each sum has in one place. */
    public long[] place(int place) {
        long[] digit = digits[place];
        return digit != null ? digit : allocate(place);
    }

    /**
     * Makes the digits of one place fit an int, so that they can be added to those of any number of ranks. Call it for
     * each place, from the lowest. It returns false if all are 0.
     */
    public boolean shorten(int place) {
        long[] digit = digits[place];
        long any = 0;
        for (int index = 0; digit != null && index < length; index++) {
            if (place >= DIGITS) {
                digit[index] = Long.signum(digit[index]);
            } else if (digit[index] != (int) digit[index]) {
                carry(index, place);
            }
            any |= digit[index];
        }
        return any != 0;
    }

    /** Leaves a digit that fits an int, and passes the rest on. Signed digits keep a negative sum short. */
    private void carry(int index, int place) {
        long[] digit = place(place);
        if (place == DIGITS - 1) {
            // This takes 2^76 times the greatest double, which only reducing the same sums again and again can reach.
            digit[index] = Math.clamp(digit[index], Integer.MIN_VALUE, Integer.MAX_VALUE);
            return;
        }
        long carry = (digit[index] - (int) digit[index]) >> 32;
        digit[index] = (int) digit[index];
        if (carry != 0) {
            long[] next = place(place + 1);
            next[index] += carry;
            if (Math.abs(next[index]) >= FULL) {
                carry(index, place + 1);
            }
        }
    }

    /** Returns the double nearest to a sum times a sign, or -1 if that is negative. */
    private double round(int index, int first, int last, int sign) {
        // With all carries passed on: the highest two digits that are not both 0, the next one, and any bit below
        // those.
        int top = -1;
        long head = 0;
        long third = 0;
        boolean below = false;

        long carry = 0;
        long lastTwo = 0;
        long earlier = 0;
        for (int place = first; place <= last + 1; place++) {
            long value = carry + (place <= last ? sign * digit(place, index) : 0);
            carry = value >> 32;
            long newTwo = value << 32 | lastTwo >>> 32;
            if ((int) value != 0) {
                top = place;
                head = newTwo;
                third = lastTwo & DIGIT_MASK;
                below = earlier != 0;
            }
            earlier |= lastTwo & DIGIT_MASK;
            lastTwo = newTwo;
        }
        if (carry < 0 || top < 0) {
            return carry < 0 ? -1 : 0;
        }
        int zeros = Long.numberOfLeadingZeros(head);
        long leading = head << zeros | (third << zeros) >>> 32;
        boolean inexact = below || (int) (third << zeros) != 0 || (leading & 1) != 0;
        // The cast rounds to the nearest; its lowest bit tells it that a seeming tie is none. Scaling is then exact,
        // even to a subnormal number, because every sum is a multiple of the least one.
        return Math.scalb((double) (leading >>> 1 | (inexact ? 1 : 0)), UNIT + 32 * (top - 1) - zeros + 1);
    }

    private long digit(int place, int index) {
        long[] digit = digits[place];
        return digit == null ? 0 : digit[index];
    }

    private long[] allocate(int place) {
        if (place < DIGITS) {
            lowest = Math.min(lowest, place);
            highest = Math.max(highest, place);
        }
        long[] digit = new long[length];
        digits[place] = digit;
        return digit;
    }
}
