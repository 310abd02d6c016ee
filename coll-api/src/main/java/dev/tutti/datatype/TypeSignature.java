package dev.tutti.datatype;

import java.util.ArrayList;
import java.util.List;

/**
 * The sequence of primitives in a datatype, repeated for ever, and hashes of it that repetition does not change.
 *
 * <p>Each packed byte is a digit that names its primitive. A sequence of n bytes reads as a <em>number</em> h, and its
 * hash is h / (BASE^n - 1) modulo a prime: the value of the fraction in which those digits recur for ever.
 */
public final class TypeSignature {
    private static final long PRIME = (1L << 61) - 1;

    /** A primitive root, so that BASE^n - 1 is not 0. */
    private static final long BASE = 37;

    private static final TypeSignature EMPTY = new TypeSignature(0, 1, List.of());

    /** A part of the sequence, from byte {@code start} to the next part. The bytes before it read as {@code before}. */
    private record Part(long start, long before, TypeSignature sequence) {}

    private final long hash;

    /** A number of bytes after which the sequence repeats. */
    private final long period;

    /** Empty for a single primitive. */
    private final List<Part> parts;

    private TypeSignature(long hash, long period, List<Part> parts) {
        this.hash = hash;
        this.period = period;
        this.parts = parts;
    }

    static TypeSignature of(BasicType primitive) {
        return new TypeSignature(hashOfPrimitive(primitive.bit()), 1, List.of());
    }

    /** Returns the hash of any number of one primitive, which is given as its {@link BasicType#bit}. */
    public static long hashOfPrimitive(int bit) {
        return Integer.numberOfTrailingZeros(bit) + 1L;
    }

    /** Returns the hash of any number of whole elements. */
    public long hash() {
        return hash;
    }

    /** Returns the hash of so many bytes, above 0, from an offset. */
    public long hash(long offset, long length) {
        long start = offset % period;
        if (start == 0 && length % period == 0) {
            return hash;
        }
        long skipped = multiply(number(start), power(BASE, length));
        return hashOf((number(start + length) + PRIME - skipped) % PRIME, length);
    }

    /** Returns the number that the first bytes read as. */
    private long number(long bytes) {
        long rest = bytes % period;
        long whole = append(0, hash, bytes - rest);
        if (rest == 0) {
            return whole;
        }
        Part part = partAt(rest);
        long within = rest - part.start;
        long before = multiply(whole, power(BASE, rest)) + multiply(part.before, power(BASE, within));
        return (before + part.sequence.number(within)) % PRIME;
    }

    private Part partAt(long offset) {
        int low = 0;
        for (int high = parts.size(); high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (parts.get(middle).start <= offset) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return parts.get(low);
    }

    /** Returns the number that results when whole periods of a sequence with that hash follow another number. */
    private static long append(long number, long hash, long length) {
        long shift = power(BASE, length);
        return (multiply(number, shift) + multiply(hash, shift - 1)) % PRIME;
    }

    private static long hashOf(long number, long length) {
        return multiply(number, power(power(BASE, length) - 1, PRIME - 2));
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

    /** Joins sequences. While they all have one hash, that needs no arithmetic. */
    static final class Builder {
        private final List<Part> parts = new ArrayList<>();
        private long bytes;

        /** Appends so many bytes, above 0, of whole elements. */
        void add(TypeSignature sequence, long length) {
            if (parts.isEmpty() || parts.getLast().sequence.hash != sequence.hash) {
                parts.add(new Part(bytes, number(), sequence));
            }
            bytes += length;
        }

        TypeSignature build() {
            return switch (parts.size()) {
                case 0 -> EMPTY;
                case 1 -> parts.getFirst().sequence;
                default -> new TypeSignature(hashOf(number(), bytes), bytes, List.copyOf(parts));
            };
        }

        private long number() {
            if (parts.isEmpty()) {
                return 0;
            }
            Part last = parts.getLast();
            return append(last.before, last.sequence.hash, bytes - last.start);
        }
    }
}
