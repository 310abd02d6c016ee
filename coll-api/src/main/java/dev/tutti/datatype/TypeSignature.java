package dev.tutti.datatype;

/**
 * Hashes of sequences of primitives that do not change when the sequence is repeated.
 *
 * <p>Each packed byte is a digit that names its primitive. A sequence of n bytes reads as a number h, and its signature is
 * h / (BASE^n - 1) modulo a prime: the value of the fraction in which those digits recur for ever.
 */
final class TypeSignature {
    private static final long PRIME = (1L << 61) - 1;

    /** A primitive root, so that BASE^n - 1 is not 0. */
    private static final long BASE = 37;

    private long bytes;

    /** The signature while all parts have had the same one, which needs no arithmetic; from then on, h. */
    private long value;

    private boolean mixed;

    static long of(BasicType primitive) {
        return primitive.ordinal() + 1L;
    }

    /** Appends so many bytes, above 0, of a sequence with that signature. */
    void add(long signature, long length) {
        if (!mixed && (bytes == 0 || signature == value)) {
            value = signature;
        } else {
            long before = mixed ? value : multiply(value, power(BASE, bytes) - 1);
            long shift = power(BASE, length);
            value = (multiply(before, shift) + multiply(signature, shift - 1)) % PRIME;
            mixed = true;
        }
        bytes += length;
    }

    long signature() {
        return mixed ? multiply(value, power(power(BASE, bytes) - 1, PRIME - 2)) : value;
    }

    private static long power(long base, long exponent) {
        long result = 1;
        for (int bit = Long.SIZE - 1 - Long.numberOfLeadingZeros(exponent); bit >= 0; bit--) {
            result = multiply(multiply(result, result), (exponent >> bit & 1) == 0 ? 1 : base);
        }
        return result;
    }

    private static long multiply(long a, long b) {
        long low = a * b;
        return ((Math.multiplyHigh(a, b) << 3 | low >>> 61) + (low & PRIME)) % PRIME;
    }
}
