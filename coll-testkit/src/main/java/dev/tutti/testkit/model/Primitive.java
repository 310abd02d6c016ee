package dev.tutti.testkit.model;

/** What a case's memory is made of. The model holds each value in a long: sign-extended, or a double's bits. */
public enum Primitive {
    BYTE(1),
    INT(4),
    LONG(8),
    DOUBLE(8);

    public final int size;

    Primitive(int size) {
        this.size = size;
    }

    /** Returns a value made from random bits. Doubles are positive, and of such sizes that sums of them round. */
    public long from(long bits) {
        return switch (this) {
            case BYTE -> (byte) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case DOUBLE -> Double.doubleToRawLongBits(Math.scalb((double) (bits >>> 11), (int) (bits & 15) - 53));
        };
    }

    public String show(long value) {
        return this == DOUBLE ? Double.toString(Double.longBitsToDouble(value)) : Long.toString(value);
    }
}
