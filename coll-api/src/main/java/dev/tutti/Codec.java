package dev.tutti;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How a value becomes bytes and back, for the calls that move whole objects. Neither values nor their parts are null.
 *
 * @param <T> the values' type
 */
public interface Codec<T> {
    /** Strings, in UTF-8. */
    Codec<String> STRING = BuiltInCodecs.string();

    /** One int. */
    Codec<Integer> INT = BuiltInCodecs.oneInt();

    /** One long. */
    Codec<Long> LONG = BuiltInCodecs.oneLong();

    /** One double. */
    Codec<Double> DOUBLE = BuiltInCodecs.oneDouble();

    /** Returns the bytes of a value. */
    byte[] encode(T value) throws IOException;

    /** Returns the value that {@link #encode} gave these bytes for, and throws if there is none. */
    T decode(byte[] bytes) throws IOException;

    /** Returns a codec for another type, which converts to and from this one's. */
    default <U> Codec<U> convert(Function<? super U, ? extends T> to, Function<? super T, ? extends U> from) {
        return BuiltInCodecs.converted(this, to, from);
    }

    /** Returns the codec of an array of primitives, such as {@code float[].class}. Calls move these without a copy. */
    static <A> Codec<A> array(Class<A> type) {
        return ArrayCodec.of(type);
    }

    /** Returns a codec for lists; those that it decodes may be changed. */
    static <E> Codec<List<E>> list(Codec<E> element) {
        return BuiltInCodecs.list(element);
    }

    /** Returns a codec for maps; those that it decodes keep their order, and may be changed. */
    static <K, V> Codec<Map<K, V>> map(Codec<K> key, Codec<V> value) {
        return BuiltInCodecs.map(key, value);
    }
}
