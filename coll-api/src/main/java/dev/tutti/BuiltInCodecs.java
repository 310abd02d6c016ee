package dev.tutti;

import static dev.tutti.BuiltInCodec.formulaOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.datatype.CodecSignature;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The built-in codecs. A list or a map is a row of parts, each an int length and that many bytes. */
final class BuiltInCodecs {
    private BuiltInCodecs() {}

    /** Returns the codec of strings. */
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

    /** Returns the codec of one int. */
    static Codec<Integer> oneInt() {
        return new BuiltInCodec<>(CodecSignature.INT) {
            @Override
            public byte[] encode(Integer value) {
                return ByteBuffer.allocate(Integer.BYTES).putInt(value).array();
            }

            @Override
            public Integer decode(byte[] bytes) throws IOException {
                return exactly(Integer.BYTES, bytes).getInt();
            }
        };
    }

    /** Returns the codec of one long. */
    static Codec<Long> oneLong() {
        return new BuiltInCodec<>(CodecSignature.LONG) {
            @Override
            public byte[] encode(Long value) {
                return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
            }

            @Override
            public Long decode(byte[] bytes) throws IOException {
                return exactly(Long.BYTES, bytes).getLong();
            }
        };
    }

    /** Returns the codec of one double. */
    static Codec<Double> oneDouble() {
        return converted(CodecSignature.DOUBLE, oneLong(), Double::doubleToRawLongBits, Double::longBitsToDouble);
    }

    /** Returns a codec that converts values, and leaves their bytes to another. */
    static <T, U> Codec<U> converted(
            Codec<T> codec, Function<? super U, ? extends T> to, Function<? super T, ? extends U> from) {
        return converted(formulaOf(codec), codec, to, from);
    }

    private static <T, U> Codec<U> converted(
            String formula,
            Codec<T> codec,
            Function<? super U, ? extends T> to,
            Function<? super T, ? extends U> from) {
        return new BuiltInCodec<>(formula) {
            @Override
            public byte[] encode(U value) throws IOException {
                return codec.encode(to.apply(value));
            }

            @Override
            public U decode(byte[] bytes) throws IOException {
                return from.apply(codec.decode(bytes));
            }
        };
    }

    /** Returns the codec of lists. */
    static <E> Codec<List<E>> list(Codec<E> element) {
        return new BuiltInCodec<>(CodecSignature.LIST.concat(formulaOf(element))) {
            @Override
            public byte[] encode(List<E> values) throws IOException {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                DataOutputStream parts = new DataOutputStream(bytes);
                for (E value : values) {
                    write(element.encode(value), parts);
                }
                return bytes.toByteArray();
            }

            @Override
            public List<E> decode(byte[] bytes) throws IOException {
                List<E> values = new ArrayList<>();
                for (ByteBuffer parts = ByteBuffer.wrap(bytes); parts.hasRemaining(); ) {
                    values.add(element.decode(read(parts)));
                }
                return values;
            }
        };
    }

    /** Returns the codec of maps. */
    static <K, V> Codec<Map<K, V>> map(Codec<K> key, Codec<V> value) {
        return new BuiltInCodec<>(CodecSignature.MAP.concat(formulaOf(key)).concat(formulaOf(value))) {
            @Override
            public byte[] encode(Map<K, V> entries) throws IOException {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                DataOutputStream parts = new DataOutputStream(bytes);
                for (Map.Entry<K, V> entry : entries.entrySet()) {
                    write(key.encode(entry.getKey()), parts);
                    write(value.encode(entry.getValue()), parts);
                }
                return bytes.toByteArray();
            }

            @Override
            public Map<K, V> decode(byte[] bytes) throws IOException {
                Map<K, V> entries = new LinkedHashMap<>();
                for (ByteBuffer parts = ByteBuffer.wrap(bytes); parts.hasRemaining(); ) {
                    entries.put(key.decode(read(parts)), value.decode(read(parts)));
                }
                return entries;
            }
        };
    }

    private static ByteBuffer exactly(int length, byte[] bytes) throws IOException {
        if (bytes.length != length) {
            throw new IOException("a number of " + length + " B was expected, but " + bytes.length + " B came");
        }
        return ByteBuffer.wrap(bytes);
    }

    private static void write(byte[] part, DataOutputStream parts) throws IOException {
        parts.writeInt(part.length);
        parts.write(part);
    }

    private static byte[] read(ByteBuffer parts) throws IOException {
        if (parts.remaining() < Integer.BYTES) {
            throw new IOException("the bytes end where a part's length was expected");
        }
        int length = parts.getInt();
        if (length < 0 || length > parts.remaining()) {
            throw new IOException("a part claims " + length + " B, but " + parts.remaining() + " B are left");
        }
        byte[] part = new byte[length];
        parts.get(part);
        return part;
    }
}
