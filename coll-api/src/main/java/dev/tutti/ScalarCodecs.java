package dev.tutti;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The codecs of one string, number or boolean. Numbers are big-endian. */
final class ScalarCodecs {
    private ScalarCodecs() {}

    static Codec<String> string() {
        return new BuiltInCodec<>(CodecSignature.STRING) {
            @Override
            public byte[] encode(String value) {
                return value.getBytes(UTF_8);
            }

            @Override
            public String decode(byte[] bytes) {
                return new String(bytes, UTF_8);
            }
        };
    }

    /** Returns the codec of a boolean, int, long, float or double, which is given as its box and its element. */
    static <T> Codec<T> of(Class<T> box, ArrayCodec.Element element) {
        return new BuiltInCodec<>(CodecSignature.primitive(element.ordinal())) {
            @Override
            public byte[] encode(T value) {
                ByteBuffer bytes = ByteBuffer.allocate(element.size);
                switch (element) {
                    case INT -> bytes.putInt((Integer) value);
                    case LONG -> bytes.putLong((Long) value);
                    case FLOAT -> bytes.putFloat((Float) value);
                    case DOUBLE -> bytes.putDouble((Double) value);
                    default -> bytes.put((byte) ((Boolean) value ? 1 : 0));
                }
                return bytes.array();
            }

            @Override
            public T decode(byte[] encoded) throws IOException {
                if (encoded.length != element.size) {
                    throw new IOException("a " + element.primitive + " has " + element.size + " B, but "
                            + encoded.length + " B came");
                }
                ByteBuffer bytes = ByteBuffer.wrap(encoded);
                Object value = switch (element) {
                    case INT -> bytes.getInt();
                    case LONG -> bytes.getLong();
                    case FLOAT -> bytes.getFloat();
                    case DOUBLE -> bytes.getDouble();
                    default -> bytes.get() != 0;
                };
                return box.cast(value);
            }
        };
    }
}
