package dev.tutti.testkit.model;

import java.nio.ByteBuffer;

/** Java's primitives, and the two formats of half precision. The model holds each value in a long: an integer widened, or the bits of a double. */
public enum Primitive {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    FLOAT16(2),
    BFLOAT16(2);

    public final int size;

    Primitive(int size) {
        this.size = size;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE || isHalf();
    }

    public boolean isHalf() {
        return this == FLOAT16 || this == BFLOAT16;
    }

    /** Returns the distance from 1 to the next floating-point number. */
    double ulp() {
        return switch (this) {
            case FLOAT16 -> 0x1p-10;
            case BFLOAT16 -> 0x1p-7;
            case FLOAT -> 0x1p-23;
            default -> 0x1p-52;
        };
    }

    /** Returns the value that the low bits of an integer make. */
    long narrow(long bits) {
        return switch (this) {
            case BYTE -> (byte) bits;
            case BOOLEAN -> bits & 1;
            case CHAR -> (char) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case LONG, FLOAT, DOUBLE, FLOAT16, BFLOAT16 -> bits;
        };
    }

    /** Returns the floating-point value nearest to a number. All NaNs become the same one. */
    long round(double number) {
        if (!isHalf()) {
            return Double.doubleToLongBits(this == FLOAT ? (float) number : number);
        }
        int maxExponent = this == FLOAT16 ? 15 : Float.MAX_EXPONENT;
        double step = Math.scalb(ulp(), Math.clamp(Math.getExponent(number), 1 - maxExponent, maxExponent));
        double nearest = Math.rint(number / step) * step;
        boolean overflows = Math.getExponent(nearest) > maxExponent;
        return Double.doubleToLongBits(overflows ? nearest * Double.POSITIVE_INFINITY : nearest);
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
            case FLOAT16 -> round(Float.float16ToFloat(memory.getShort(offset)));
            case BFLOAT16 -> round(Float.intBitsToFloat(memory.getShort(offset) << 16));
        };
    }

    void write(ByteBuffer memory, int offset, long value) {
        float real = (float) Double.longBitsToDouble(value);
        switch (this) {
            case BYTE, BOOLEAN -> memory.put(offset, (byte) value);
            case CHAR, SHORT -> memory.putShort(offset, (short) value);
            case INT -> memory.putInt(offset, (int) value);
            case FLOAT -> memory.putFloat(offset, real);
            case FLOAT16 -> memory.putShort(offset, Float.floatToFloat16(real));
            case BFLOAT16 -> memory.putShort(offset, (short) (Float.floatToIntBits(real) >> 16));
            case LONG, DOUBLE -> memory.putLong(offset, value);
        }
    }

    String show(long value) {
        return switch (this) {
            case FLOAT, FLOAT16, BFLOAT16 -> Float.toString((float) Double.longBitsToDouble(value));
            case DOUBLE -> Double.toString(Double.longBitsToDouble(value));
            default -> Long.toString(value);
        };
    }
}
