package mpjbuf;

/** What a section of a {@link Buffer} holds. */
public enum Type {
    /** Bytes. */
    BYTE(1),
    /** Chars. */
    CHAR(2),
    /** Shorts. */
    SHORT(2),
    /** Booleans. */
    BOOLEAN(1),
    /** Ints. */
    INT(4),
    /** Longs. */
    LONG(8),
    /** Floats. */
    FLOAT(4),
    /** Doubles. */
    DOUBLE(8);

    final int bytes;

    Type(int bytes) {
        this.bytes = bytes;
    }

    /** Returns MPJ Express's number for it. */
    public int getCode() {
        return ordinal();
    }
}
