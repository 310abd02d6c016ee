package dev.tutti;

import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.lang.reflect.Array;

/**
 * The codec of an array of primitives. {@link EncodedValue} recognises it, and sends the array without a copy.
 *
 * @param type the array's class
 * @param element its primitive
 */
record ArrayCodec<A>(Class<A> type, Element element) implements Codec<A> {
    /** For {@code int[]}. */
    static final Codec<int[]> INTS = of(int[].class);
    /** For {@code long[]}. */
    static final Codec<long[]> LONGS = of(long[].class);
    /** For {@code float[]}. */
    static final Codec<float[]> FLOATS = of(float[].class);
    /** For {@code double[]}. */
    static final Codec<double[]> DOUBLES = of(double[].class);

    /** Returns the codec of an array class. */
    static <A> ArrayCodec<A> of(Class<A> type) {
        for (Element element : Element.values()) {
            if (element.primitive == type.getComponentType()) {
                return new ArrayCodec<>(type, element);
            }
        }
        throw new BadArgumentException(
                "type", type.getSimpleName() + " is no array of primitives. For rows or objects, use Codec.list.");
    }

    @Override
    public byte[] encode(A value) {
        Data data = element.view(value);
        byte[] bytes = new byte[Math.toIntExact(data.bytes())];
        data.copyTo(Data.of(bytes));
        return bytes;
    }

    @Override
    public A decode(byte[] bytes) throws IOException {
        Object array = element.allocate((int) lengthOf(bytes.length));
        Data.of(bytes).copyTo(element.view(array));
        return type.cast(array);
    }

    /** Returns the length of the array that has so many bytes. */
    long lengthOf(long bytes) throws IOException {
        if (bytes % element.size != 0) {
            throw new IOException(bytes + " B are no whole number of " + element.primitive + "s");
        }
        return bytes / element.size;
    }

    /** The primitives. Their ordinals go on the wire. */
    enum Element {
        BYTE(byte.class, 1),
        BOOLEAN(boolean.class, 1),
        CHAR(char.class, 2),
        SHORT(short.class, 2),
        INT(int.class, 4),
        LONG(long.class, 8),
        FLOAT(float.class, 4),
        DOUBLE(double.class, 8);

        final Class<?> primitive;
        final int size;
        final int signature = CodecSignature.of(CodecSignature.array(ordinal()));

        Element(Class<?> primitive, int size) {
            this.primitive = primitive;
            this.size = size;
        }

        Object allocate(int length) {
            return Array.newInstance(primitive, length);
        }

        Data view(Object array) {
            return switch (this) {
                case BYTE -> Data.of((byte[]) array);
                case BOOLEAN -> Data.of((boolean[]) array);
                case CHAR -> Data.of((char[]) array);
                case SHORT -> Data.of((short[]) array);
                case INT -> Data.of((int[]) array);
                case LONG -> Data.of((long[]) array);
                case FLOAT -> Data.of((float[]) array);
                case DOUBLE -> Data.of((double[]) array);
            };
        }
    }
}
