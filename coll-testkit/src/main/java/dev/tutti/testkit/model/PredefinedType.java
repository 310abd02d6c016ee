package dev.tutti.testkit.model;

import dev.tutti.Datatype;
import java.nio.ByteBuffer;

/**
 * The predefined datatypes, laid out as the kit works it out without the library. A value has one part or two, and the
 * model's arrays hold a long for each part.
 */
public enum PredefinedType {
    BYTE(Datatype.BYTE, Primitive.BYTE),
    BOOLEAN(Datatype.BOOLEAN, Primitive.BOOLEAN),
    CHAR(Datatype.CHAR, Primitive.CHAR),
    SHORT(Datatype.SHORT, Primitive.SHORT),
    INT(Datatype.INT, Primitive.INT),
    LONG(Datatype.LONG, Primitive.LONG),
    FLOAT(Datatype.FLOAT, Primitive.FLOAT),
    DOUBLE(Datatype.DOUBLE, Primitive.DOUBLE),
    FLOAT16(Datatype.FLOAT16, Primitive.FLOAT16),
    BFLOAT16(Datatype.BFLOAT16, Primitive.BFLOAT16),
    FLOAT_COMPLEX(Datatype.FLOAT_COMPLEX, Primitive.FLOAT, Primitive.FLOAT),
    DOUBLE_COMPLEX(Datatype.DOUBLE_COMPLEX, Primitive.DOUBLE, Primitive.DOUBLE),
    SHORT_INT(Datatype.SHORT_INT, Primitive.SHORT, Primitive.INT),
    INT_INT(Datatype.INT_INT, Primitive.INT, Primitive.INT),
    LONG_INT(Datatype.LONG_INT, Primitive.LONG, Primitive.INT),
    FLOAT_INT(Datatype.FLOAT_INT, Primitive.FLOAT, Primitive.INT),
    DOUBLE_INT(Datatype.DOUBLE_INT, Primitive.DOUBLE, Primitive.INT),
    LONG_LONG(Datatype.LONG_LONG, Primitive.LONG, Primitive.LONG),
    FLOAT_FLOAT(Datatype.FLOAT_FLOAT, Primitive.FLOAT, Primitive.FLOAT),
    DOUBLE_DOUBLE(Datatype.DOUBLE_DOUBLE, Primitive.DOUBLE, Primitive.DOUBLE);

    @SuppressWarnings("ImmutableEnumChecker") // A datatype is immutable.
    public final Datatype datatype;

    public final Primitive first;
    /** The same as the first, if there is only one part. */
    public final Primitive last;

    public final int parts;
    /** The packed bytes of a value. */
    public final int size;
    /** The bytes from one value to the next, as in an array of C structs. */
    public final int extent;

    PredefinedType(Datatype datatype, Primitive... primitives) {
        this.datatype = datatype;
        parts = primitives.length;
        first = primitives[0];
        last = primitives[parts - 1];
        size = first.size + (parts - 1) * last.size;
        extent = parts * Math.max(first.size, last.size);
    }

    boolean isComplex() {
        return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
    }

    /** Returns whether it is a value with an index. */
    boolean isPair() {
        return parts == 2 && !isComplex();
    }

    /** Reads the value at an offset in bytes, as the n-th of an array. */
    public void read(ByteBuffer memory, int offset, long[] values, int n) {
        values[n * parts] = first.read(memory, offset);
        if (parts == 2) {
            values[2 * n + 1] = last.read(memory, offset + extent / 2);
        }
    }

    /** Writes the n-th value of an array, and leaves a pair's padding as it is. */
    public void write(ByteBuffer memory, int offset, long[] values, int n) {
        first.write(memory, offset, values[n * parts]);
        if (parts == 2) {
            last.write(memory, offset + extent / 2, values[2 * n + 1]);
        }
    }

    /** Copies a value's bytes to the same offset in other memory, without a pair's padding. */
    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    public void copy(ByteBuffer from, ByteBuffer to, int offset) {
        System.arraycopy(from.array(), offset, to.array(), offset, first.size);
        if (parts == 2) {
            System.arraycopy(from.array(), offset + extent / 2, to.array(), offset + extent / 2, last.size);
        }
    }

    public String show(long[] values, int n) {
        return parts == 1
                ? first.show(values[n])
                : "(" + first.show(values[2 * n]) + ", " + last.show(values[2 * n + 1]) + ")";
    }
}
