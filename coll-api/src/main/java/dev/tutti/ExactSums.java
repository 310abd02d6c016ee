package dev.tutti;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array of sums of doubles that never round. So they do not depend on the order of their terms, nor on how the terms
 * were dealt to ranks: a program that {@linkplain #add adds} its share and then calls {@link
 * Collectives#allreduce(ExactSums)} gets the same bits on any number of ranks.
 *
 * <p>Memory and traffic grow with the range of the terms' magnitudes: each sum takes about 32 bytes, and 8 more for each
 * factor of 2<sup>32</sup> between the least and the greatest term in the array. Like an array, it is not thread-safe.
 */
public final class ExactSums {
    // A sum is an integer in base 2^32, in units of 2^UNIT. Its digits are signed longs, whose spare bits hold carries
    // that have not been passed on yet. A term adds to the two digits that its exponent selects.
    private static final int UNIT = Double.MIN_EXPONENT - Double.PRECISION;
    private static final int DIGITS = 68;
    private static final long DIGIT_MASK = 0xFFFF_FFFFL;

    /** A digit of this magnitude is carried, long before the next term could overflow it. */
    private static final long FULL = 1L << 62;

    // Two more places say whether a sum has had an infinite term of that sign. NaN counts as both.
    private static final int PLUS_INFINITY = DIGITS;
    private static final int MINUS_INFINITY = DIGITS + 1;
    private static final int PLACES = DIGITS + 2;

    private static final int FRACTION_BITS = Double.PRECISION - 1;
    private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
    private static final int NOT_FINITE = 0x7FF;

    private final int length;

    /** For each place, that digit of every sum; null until a sum needs it. */
    private final long[] @Nullable [] digits = new long[PLACES][];

    /** Makes so many sums, all 0. */
    public ExactSums(int length) {
        if (length < 0) {
            throw new BadArgumentException("length", length + " is negative");
        }
        this.length = length;
    }

    /** Returns the number of sums. */
    public int length() {
        return length;
    }

    /**
     * Adds a term to one sum.
     *
     * @throws IndexOutOfBoundsException if there is no such sum
     */
    public void add(int index, double term) {
        long bits = Double.doubleToRawLongBits(term);
        long magnitude = bits & Long.MAX_VALUE;
        int exponent = (int) (magnitude >>> FRACTION_BITS);
        int place = exponent >>> 5;
        long[] low = digits[place];
        long[] high = digits[place + 1];
        if (low == null || high == null || exponent == NOT_FINITE) {
            addRare(index, term, place);
            return;
        }
        // This doubles the fraction of a subnormal number, as its exponent is one too low, and adds the hidden bit to
        // any
        // other. A branch would be mispredicted where many terms are 0.
        long significand = (bits & (HIDDEN_BIT - 1)) + Math.min(magnitude, HIDDEN_BIT);
        long sign = bits >> 63;
        long signed = (significand ^ sign) - sign;
        int shift = exponent & 31;
        long lower = low[index] += (signed << shift) & DIGIT_MASK;
        long upper = high[index] += signed >> (32 - shift);
        if (((lower + FULL) | (upper + FULL)) < 0) {
            carry(index, place);
            carry(index, place + 1);
        }
    }

    private void addRare(int index, double term, int place) {
        Objects.checkIndex(index, length);
        if (Double.isFinite(term)) {
            long[] _ = allocated(place);
            long[] _ = allocated(place + 1);
            add(index, term);
            return;
        }
        if (term != Double.NEGATIVE_INFINITY) {
            allocated(PLUS_INFINITY)[index] = 1;
        }
        if (term != Double.POSITIVE_INFINITY) {
            allocated(MINUS_INFINITY)[index] = 1;
        }
    }

    /**
     * Returns the double nearest to one sum, and of two the even one. A sum that is 0 gives 0.0, and one that is too large
     * gives an infinity. Terms that are infinite or NaN count as they do for {@code +}.
     *
     * @throws IndexOutOfBoundsException if there is no such sum
     */
    public double get(int index) {
        Objects.checkIndex(index, length);
        boolean plus = digit(PLUS_INFINITY, index) != 0;
        boolean minus = digit(MINUS_INFINITY, index) != 0;
        if (plus || minus) {
            return plus == minus ? Double.NaN : plus ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int last = DIGITS - 1;
        while (last > 0 && digit(last, index) == 0) {
            last--;
        }
        int first = 0;
        while (first < last && digit(first, index) == 0) {
            first++;
        }
        // Unless carries are pending, the highest digit has the sum's sign.
        int sign = digit(last, index) < 0 ? -1 : 1;
        double magnitude = round(index, first, last, sign);
        return magnitude >= 0 ? magnitude == 0 ? 0 : sign * magnitude : -sign * round(index, first, last, -sign);
    }

    /** Sets all sums to 0. */
    public void clear() {
        for (long[] digit : digits) {
            if (digit != null) {
                Arrays.fill(digit, 0);
            }
        }
    }

    /** The ranks agree on the places that any of them uses, and then add those as integers, which is exact. */
    void allreduce(Collectives ranks) {
        if (ranks instanceof Intercommunicator) {
            throw new BadArgumentException("sums", "are reduced in place, which an intercommunicator cannot do");
        }
        int[] most = new int[PLACES + 2];
        for (int place = 0; place < PLACES; place++) {
            most[place] = shorten(place) ? 1 : 0;
        }
        most[PLACES] = length;
        most[PLACES + 1] = -length;
        ranks.allreduce(Data.of(most), Op.MAX);
        if (most[PLACES] != -most[PLACES + 1]) {
            throw new BadArgumentException(
                    "sums",
                    "are " + -most[PLACES + 1] + " on one rank and " + most[PLACES]
                            + " on another. Give every rank's ExactSums the same length");
        }
        long[][] used = new long[PLACES][];
        int count = 0;
        for (int place = 0; place < PLACES; place++) {
            if (most[place] != 0) {
                used[count++] = allocated(place);
            }
        }
        ranks.allreduce(Data.of(Arrays.copyOf(used, count)), Op.SUM);
    }

    /** Makes the digits of one place fit an int, so that no number of ranks overflows them. Returns false if all are 0. */
    private boolean shorten(int place) {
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
        long[] digit = allocated(place);
        if (place == DIGITS - 1) {
            // This takes 2^76 times the greatest double, which only reducing the same sums again and again can reach.
            digit[index] = Math.clamp(digit[index], Integer.MIN_VALUE, Integer.MAX_VALUE);
            return;
        }
        long carry = (digit[index] - (int) digit[index]) >> 32;
        digit[index] = (int) digit[index];
        if (carry != 0 && Math.abs(allocated(place + 1)[index] += carry) >= FULL) {
            carry(index, place + 1);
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
        // even
        // to a subnormal number, because every sum is a multiple of the least one.
        return Math.scalb((double) (leading >>> 1 | (inexact ? 1 : 0)), UNIT + 32 * (top - 1) - zeros + 1);
    }

    private long digit(int place, int index) {
        long[] digit = digits[place];
        return digit == null ? 0 : digit[index];
    }

    private long[] allocated(int place) {
        long[] digit = digits[place];
        if (digit == null) {
            digit = new long[length];
            digits[place] = digit;
        }
        return digit;
    }
}
