package dev.tutti.datatype;

/** The predefined datatypes: the eight primitives, then the pairs. Reductions work on one of these at a time. */
public enum BasicType {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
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

    private final int size;

    BasicType(int size) {
        this.size = size;
    }

    /** Returns its packed bytes. */
    public int size() {
        return size;
    }

    /** Returns a primitive's bit in a set of primitives. */
    public int bit() {
        return 1 << ordinal();
    }
}
