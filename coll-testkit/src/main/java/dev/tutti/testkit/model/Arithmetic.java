package dev.tutti.testkit.model;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** A case's values and, if it reduces, its op. The simplest comes first. */
public enum Arithmetic {
    INT_SUM(Primitive.INT, "SUM"),
    BYTE_XOR(Primitive.BYTE, "BXOR"),
    DOUBLE_MAX(Primitive.DOUBLE, "MAX"),
    /** Its last bits depend on the order, so it is compared within rounding, and bit for bit between ranks. */
    DOUBLE_SUM(Primitive.DOUBLE, "SUM"),
    /** Each long holds a function x -> ax + b, and the op composes them. */
    COMPOSE(Primitive.LONG, "an op that does not commute"),
    /** The same on elements of two longs, which must never be cut in two. */
    COMPOSE_PAIRS(Primitive.LONG, "an op on pairs that does not commute");

    public final Primitive primitive;
    final String op;

    Arithmetic(Primitive primitive, String op) {
        this.primitive = primitive;
        this.op = op;
    }

    /** Returns the number of values in the op's operand. */
    public int width() {
        return this == COMPOSE_PAIRS ? 2 : 1;
    }

    /** Composes two functions, each with a in its high half and b in its low. An odd a loses no bits. */
    public static long compose(long left, long right) {
        int a = (int) (left >>> 32) | 1;
        int c = (int) (right >>> 32) | 1;
        return Integer.toUnsignedLong(a * c) << 32 | Integer.toUnsignedLong(a * (int) right + (int) left);
    }

    /** Sets {@code right} to {@code left op right}. */
    public void combine(long[] left, long[] right) {
        for (int i = 0; i < right.length; i++) {
            long a = left[i];
            long b = right[i];
            right[i] = switch (this) {
                case INT_SUM -> (int) (a + b);
                case BYTE_XOR -> a ^ b;
                case DOUBLE_MAX -> doubleToRawLongBits(Math.max(longBitsToDouble(a), longBitsToDouble(b)));
                case DOUBLE_SUM -> doubleToRawLongBits(longBitsToDouble(a) + longBitsToDouble(b));
                case COMPOSE -> compose(a, b);
                case COMPOSE_PAIRS -> i % 2 == 0 ? (a | 1) * (b | 1) : (left[i - 1] | 1) * b + a;
            };
        }
    }

    /** Returns whether a reduction's result is the model's. */
    public boolean accepts(long expected, long actual) {
        double exact = longBitsToDouble(expected);
        return actual == expected
                || (this == DOUBLE_SUM && Math.abs(longBitsToDouble(actual) - exact) <= 1e-14 * exact);
    }
}
