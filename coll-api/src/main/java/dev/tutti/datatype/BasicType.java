package dev.tutti.datatype;

/** The predefined datatypes: the primitives, then the pairs. Reductions work on one of these at a time. */
public enum BasicType {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    FLOAT16(2),
    BFLOAT16(2),
    FLOAT_COMPLEX(8),
    DOUBLE_COMPLEX(16),
    SHORT_INT(6),
    INT_INT(8),
    LONG_INT(12),
    FLOAT_INT(8),
    DOUBLE_INT(12),
    LONG_LONG(16),
    FLOAT_FLOAT(8),
    DOUBLE_DOUBLE(16);

    /** The width of a set of primitives. */
    public static final int SET_BITS = 10;

    /** The set of FLOAT16 and BFLOAT16. */
    public static final int HALVES = 3 << 8;

    private final int size;

    BasicType(int size) {
        this.size = size;
    }

    /** Returns its packed bytes. */
    public int size() {
        return size;
    }

    /** Returns whether it is a floating-point number, real or complex. */
    public boolean isFloating() {
        return compareTo(FLOAT) >= 0 && compareTo(DOUBLE_COMPLEX) <= 0;
    }

    /** Returns a primitive's bit in a set of primitives. */
    public int bit() {
        return 1 << ordinal();
    }
}
