package dev.tutti;

import static dev.tutti.BuiltInCodec.formulaOf;

import dev.tutti.codec.ValueReader;
import dev.tutti.codec.ValueWriter;
import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The codecs that are made from others. */
final class CompositeCodecs {
    private CompositeCodecs() {}

    /** Returns a codec that converts values, and leaves their bytes to another. */
    static <T, U> Codec<U> converted(
            Codec<T> other, Function<? super U, ? extends T> to, Function<? super T, ? extends U> from) {
        StreamingCodec<T> codec = StreamingCodec.of(other);
        return new StreamingCodec<>(formulaOf(codec)) {
            @Override
            void write(U value, ValueWriter out) throws IOException {
                codec.write(to.apply(value), out);
            }

            @Override
            U read(ValueReader in) throws IOException {
                return from.apply(codec.read(in));
            }

            @Override
            void writeHeader(ValueWriter out) {
                codec.writeHeader(out);
            }

            @Override
            void readHeader(ValueReader in) throws IOException {
                codec.readHeader(in);
            }

            @Override
            void writeItem(U value, ValueWriter out) throws IOException {
                codec.writeItem(to.apply(value), out);
            }

            @Override
            U readItem(ValueReader in) throws IOException {
                return from.apply(codec.readItem(in));
            }
        };
    }

    /** Returns the codec of lists, each of which is a row of items. */
    static <E> Codec<List<E>> list(Codec<E> element) {
        return rows(CodecSignature.LIST.concat(formulaOf(element)), StreamingCodec.of(element));
    }

    /** Returns the codec of a shuffle's batches. It is that of lists, but errors name it as the program has. */
    static <E> Codec<List<E>> batch(StreamingCodec<E> item) {
        return rows(formulaOf(item), item);
    }

    private static <E> Codec<List<E>> rows(String formula, StreamingCodec<E> elements) {
        return new StreamingCodec<>(formula) {
            @Override
            void write(List<E> values, ValueWriter out) throws IOException {
                elements.writeHeader(out);
                for (E value : values) {
                    elements.writeItem(value, out);
                }
            }

            @Override
            List<E> read(ValueReader in) throws IOException {
                List<E> values = new ArrayList<>();
                // No bytes at all, as from the null rank, are an empty list.
                if (in.remaining() > 0) {
                    elements.readHeader(in);
                }
                while (in.remaining() > 0) {
                    values.add(elements.readItem(in));
                }
                return values;
            }
        };
    }

    /** Returns the codec of maps, in which the items of keys and values take turns. */
    static <K, V> Codec<Map<K, V>> map(Codec<K> key, Codec<V> value) {
        StreamingCodec<K> keys = StreamingCodec.of(key);
        StreamingCodec<V> values = StreamingCodec.of(value);
        return new StreamingCodec<>(CodecSignature.MAP.concat(formulaOf(key)).concat(formulaOf(value))) {
            @Override
            void write(Map<K, V> entries, ValueWriter out) throws IOException {
                keys.writeHeader(out);
                values.writeHeader(out);
                for (Map.Entry<K, V> entry : entries.entrySet()) {
                    keys.writeItem(entry.getKey(), out);
                    values.writeItem(entry.getValue(), out);
                }
            }

            @Override
            Map<K, V> read(ValueReader in) throws IOException {
                Map<K, V> entries = new LinkedHashMap<>();
                if (in.remaining() > 0) {
                    keys.readHeader(in);
                    values.readHeader(in);
                }
                while (in.remaining() > 0) {
                    entries.put(keys.readItem(in), values.readItem(in));
                }
                return entries;
            }
        };
    }
}
