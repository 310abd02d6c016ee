package mpi;

import java.nio.ByteBuffer;

/** The primitive that a datatype's figures are counted in, and whose arrays a user's function is given. */
enum BaseType {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    final int bytes;

    BaseType(int bytes) {
        this.bytes = bytes;
    }

    /** Returns an array that holds a copy of a buffer. */
    Object toArray(ByteBuffer buffer) {
        int length = buffer.capacity() / bytes;
        Object array = switch (this) {
            case BYTE -> new byte[length];
            case BOOLEAN -> new boolean[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
        };
        BufferViews.whole(buffer).copyTo(0, BufferViews.whole(array), 0, (long) length * bytes);
        return array;
    }
}
