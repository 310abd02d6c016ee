package dev.tutti.testkit.model;

import java.nio.ByteBuffer;

/** Java's primitives. The model holds each value in a long: an integer widened, or the bits of a double. */
public enum Primitive {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    public final int size;

    Primitive(int size) {
        this.size = size;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Returns the value that the low bits of an integer make. */
    long narrow(long bits) {
        return switch (this) {
            case BYTE -> (byte) bits;
            case BOOLEAN -> bits & 1;
            case CHAR -> (char) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case LONG, FLOAT, DOUBLE -> bits;
        };
    }

    /** Returns the float or double nearest to a number. All NaNs become the same one. */
    long round(double number) {
        return Double.doubleToLongBits(this == FLOAT ? (float) number : number);
    }

    long read(ByteBuffer memory, int offset) {
        return switch (this) {
            case BYTE, BOOLEAN -> memory.get(offset);
            case CHAR -> memory.getChar(offset);
            case SHORT -> memory.getShort(offset);
            case INT -> memory.getInt(offset);
            case LONG -> memory.getLong(offset);
            case FLOAT -> round(memory.getFloat(offset));
            case DOUBLE -> round(memory.getDouble(offset));
        };
    }

    void write(ByteBuffer memory, int offset, long value) {
        switch (this) {
            case BYTE, BOOLEAN -> memory.put(offset, (byte) value);
            case CHAR, SHORT -> memory.putShort(offset, (short) value);
            case INT -> memory.putInt(offset, (int) value);
            case FLOAT -> memory.putFloat(offset, (float) Double.longBitsToDouble(value));
            case LONG, DOUBLE -> memory.putLong(offset, value);
        }
    }

    String show(long value) {
        return switch (this) {
            case FLOAT -> Float.toString((float) Double.longBitsToDouble(value));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(value));
            default -> Long.toString(value);
        };
    }
}
