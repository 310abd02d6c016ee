package dev.tutti.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The primitives: how each is written when it is boxed, and how its arrays are copied. */
enum PrimitiveFormat implements TypeFormat {
    BYTE(byte.class, Byte.class, 1),
    BOOLEAN(boolean.class, Boolean.class, 1),
    CHAR(char.class, Character.class, 2),
    SHORT(short.class, Short.class, 2),
    INT(int.class, Integer.class, 4),
    LONG(long.class, Long.class, 8),
    FLOAT(float.class, Float.class, 4),
    DOUBLE(double.class, Double.class, 8);

    private static final PrimitiveFormat[] ALL = values();

    final int size;
    private final Class<?> type;
    private final Class<?> box;

    PrimitiveFormat(Class<?> type, Class<?> box, int size) {
        this.type = type;
        this.box = box;
        this.size = size;
    }

    static PrimitiveFormat of(Class<?> type) {
        PrimitiveFormat found = find(type);
        if (found == null) {
            throw new IllegalArgumentException(type + " is no primitive");
        }
        return found;
    }

    /** Returns the primitive that a class is or boxes, if any. */
    static @Nullable PrimitiveFormat find(Class<?> type) {
        for (PrimitiveFormat primitive : ALL) {
            if (primitive.type == type || primitive.box == type) {
                return primitive;
            }
        }
        return null;
    }

    @Override
    public void write(Object value, ValueWriter out) {
        switch (this) {
            case BYTE -> out.writeByte((byte) value);
            case BOOLEAN -> out.writeBoolean((boolean) value);
            case CHAR -> out.writeChar((char) value);
            case SHORT -> out.writeShort((short) value);
            case INT -> out.writeInt((int) value);
            case LONG -> out.writeLong((long) value);
            case FLOAT -> out.writeFloat((float) value);
            case DOUBLE -> out.writeDouble((double) value);
        }
    }

    @Override
    public Object read(ValueReader in) throws IOException {
        return switch (this) {
            case BYTE -> in.readByte();
            case BOOLEAN -> in.readBoolean();
            case CHAR -> in.readChar();
            case SHORT -> in.readShort();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
        };
    }

    /** Copies elements of an array to bytes, in native order. */
    void put(Object array, int from, int count, byte[] target, int at) {
        switch (this) {
            case BYTE -> System.arraycopy(array, from, target, at, count);
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    target[at + i] = (byte) (((boolean[]) array)[from + i] ? 1 : 0);
                }
            }
            case CHAR -> view(target, at).asCharBuffer().put((char[]) array, from, count);
            case SHORT -> view(target, at).asShortBuffer().put((short[]) array, from, count);
            case INT -> view(target, at).asIntBuffer().put((int[]) array, from, count);
            case LONG -> view(target, at).asLongBuffer().put((long[]) array, from, count);
            case FLOAT -> view(target, at).asFloatBuffer().put((float[]) array, from, count);
            case DOUBLE -> view(target, at).asDoubleBuffer().put((double[]) array, from, count);
        }
    }

    /** The reverse of {@link #put}. */
    void get(byte[] source, int at, Object array, int from, int count) {
        switch (this) {
            case BYTE -> System.arraycopy(source, at, array, from, count);
            case BOOLEAN -> {
                for (int i = 0; i < count; i++) {
                    ((boolean[]) array)[from + i] = source[at + i] != 0;
                }
            }
            case CHAR -> view(source, at).asCharBuffer().get((char[]) array, from, count);
            case SHORT -> view(source, at).asShortBuffer().get((short[]) array, from, count);
            case INT -> view(source, at).asIntBuffer().get((int[]) array, from, count);
            case LONG -> view(source, at).asLongBuffer().get((long[]) array, from, count);
            case FLOAT -> view(source, at).asFloatBuffer().get((float[]) array, from, count);
            case DOUBLE -> view(source, at).asDoubleBuffer().get((double[]) array, from, count);
        }
    }

    private static ByteBuffer view(byte[] bytes, int from) {
        return ByteBuffer.wrap(bytes, from, bytes.length - from).order(ByteOrder.nativeOrder());
    }
}
