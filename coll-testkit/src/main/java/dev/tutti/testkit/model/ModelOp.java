package dev.tutti.testkit.model;

import static java.lang.Double.longBitsToDouble;

import java.util.List;

/** The ops of reductions, worked out without the library: the predefined ones, and three of a user's. */
public enum ModelOp {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    AVG,
    EXACT_SUM,
    /** A lambda that commutes, and differs from every predefined op. */
    USER_COMMUTATIVE,
    /** A lambda whose result shows the order of its operands. */
    USER_ORDERED,
    /** An ordered op on elements of two longs, which must never be cut in two. */
    USER_ELEMENTS;

    boolean isDefinedOn(PredefinedType type) {
        boolean number = type.parts == 1 && type != PredefinedType.BOOLEAN;
        return switch (this) {
            case SUM, PROD -> number || type.isComplex();
            case MIN, MAX -> number;
            case LAND, LOR, LXOR -> type.parts == 1 && !type.first.isFloating();
            case BAND, BOR, BXOR -> number && !type.first.isFloating();
            case MINLOC, MAXLOC -> type.isPair();
            case AVG, EXACT_SUM -> type.first.isFloating() && !type.isPair();
            case USER_COMMUTATIVE, USER_ORDERED -> type.parts == 1 && !type.first.isHalf();
            case USER_ELEMENTS -> type == PredefinedType.LONG;
        };
    }

    /** Returns the result for the operands of several ranks, in rank order. It may overwrite them. */
    long[] reduce(PredefinedType type, List<long[]> operands) {
        long[] result = operands.getLast();
        if (this == AVG || this == EXACT_SUM || type.first.isHalf()) {
            for (int i = 0; i < result.length; i++) {
                result[i] = this == EXACT_SUM ? exactSum(type.first, operands, i) : roundOnce(type.first, operands, i);
            }
        } else {
            for (int rank = 1; rank < operands.size(); rank++) {
                combine(type, operands.get(rank - 1), operands.get(rank));
            }
        }
        return result;
    }

    /** Numbers of half precision are combined as floats, and rounded at the end. */
    private long roundOnce(Primitive primitive, List<long[]> operands, int i) {
        Primitive wide = primitive.isHalf() ? Primitive.FLOAT : primitive;
        double total = longBitsToDouble(operands.getFirst()[i]);
        for (long[] operand : operands.subList(1, operands.size())) {
            total = longBitsToDouble(wide.round(onReals(total, longBitsToDouble(operand[i]))));
        }
        return primitive.round(this == AVG ? longBitsToDouble(wide.round(total / operands.size())) : total);
    }

    /** The operands of a sum are whole multiples of 2^-60 below 2^8, so their upper and lower parts add up exactly. */
    private static long exactSum(Primitive primitive, List<long[]> operands, int i) {
        double upper = 0;
        double lower = 0;
        for (long[] operand : operands) {
            double value = longBitsToDouble(operand[i]);
            double coarse = Math.rint(value * 0x1p26) * 0x1p-26;
            upper += coarse;
            lower += value - coarse;
        }
        // This rounds the sum of doubles once. That of narrower numbers fits a double.
        return primitive.round(upper + lower);
    }

    /** Sets {@code right} to {@code left op right}. */
    public void combine(PredefinedType type, long[] left, long[] right) {
        Primitive primitive = type.first;
        if (this == USER_ELEMENTS || type.isPair() || (this == PROD && type.isComplex())) {
            for (int i = 0; i < right.length; i += 2) {
                combineTwo(primitive, left, right, i);
            }
        } else if (primitive.isFloating()) {
            for (int i = 0; i < right.length; i++) {
                right[i] = primitive.round(onReals(longBitsToDouble(left[i]), longBitsToDouble(right[i])));
            }
        } else {
            for (int i = 0; i < right.length; i++) {
                right[i] = onIntegers(primitive, left[i], right[i]);
            }
        }
    }

    /** Combines floats or doubles. The user's ops never round, so they are associative. */
    public double onReals(double a, double b) {
        return switch (this) {
            case SUM, AVG -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case USER_COMMUTATIVE -> Math.max(Math.abs(a), Math.abs(b));
            case USER_ORDERED -> b < 0 ? -a : a;
            default -> throw new IllegalStateException(name() + " is not defined on real numbers.");
        };
    }

    /** Combines integers, or booleans as 0 and 1. */
    public long onIntegers(Primitive primitive, long a, long b) {
        return primitive.narrow(
                switch (this) {
                    case SUM -> a + b;
                    case PROD -> a * b;
                    case MIN -> Math.min(a, b);
                    case MAX -> Math.max(a, b);
                    case LAND -> a != 0 && b != 0 ? 1 : 0;
                    case LOR -> a != 0 || b != 0 ? 1 : 0;
                    case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
                    case BAND -> a & b;
                    case BOR -> a | b;
                    case BXOR -> a ^ b;
                    case USER_COMMUTATIVE -> a + b + 1;
                    case USER_ORDERED -> primitive == Primitive.BOOLEAN ? a : compose(a, b, 4 * primitive.size);
                    default -> throw new IllegalStateException(name() + " is not defined on single integers.");
                });
    }

    /** Composes two functions x -> ax + b, each with a in its high half and b in its low. An odd a loses no bits. */
    private static long compose(long left, long right, int halfBits) {
        long a = (left >> halfBits) | 1;
        long c = (right >> halfBits) | 1;
        return ((a * c) << halfBits) | ((a * right + left) & ((1L << halfBits) - 1));
    }

    private void combineTwo(Primitive primitive, long[] left, long[] right, int i) {
        if (this == USER_ELEMENTS) {
            right[i + 1] = (left[i] | 1) * right[i + 1] + left[i + 1];
            right[i] = (left[i] | 1) * (right[i] | 1);
        } else if (this == PROD) {
            double a = longBitsToDouble(left[i]);
            double b = longBitsToDouble(left[i + 1]);
            double c = longBitsToDouble(right[i]);
            double d = longBitsToDouble(right[i + 1]);
            right[i] = primitive.round(a * c - b * d);
            right[i + 1] = primitive.round(a * d + b * c);
        } else if (leftWins(primitive, left, right, i)) {
            right[i] = left[i];
            right[i + 1] = left[i + 1];
        }
    }

    /** Of two equal values, the lesser index wins. No index is negative, so a double's bits compare as it does. */
    private boolean leftWins(Primitive primitive, long[] left, long[] right, int i) {
        if (left[i] == right[i]) {
            return left[i + 1] < right[i + 1];
        }
        ModelOp extreme = this == MINLOC ? MIN : MAX;
        return left[i]
                == (primitive.isFloating()
                        ? primitive.round(extreme.onReals(longBitsToDouble(left[i]), longBitsToDouble(right[i])))
                        : extreme.onIntegers(primitive, left[i], right[i]));
    }

    @Override
    public String toString() {
        return switch (this) {
            case USER_COMMUTATIVE -> "a user's op that commutes";
            case USER_ORDERED -> "an op that does not commute";
            case USER_ELEMENTS -> "an op on elements of two values that does not commute";
            default -> name();
        };
    }
}
