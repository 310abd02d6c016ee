package dev.tutti;

import dev.tutti.ArrayCodec.Element;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How a value becomes bytes and back, for the calls that move whole objects. No value is null, nor an element of
 * a {@link #list} or {@link #map}.
 *
 * @param <T> the values' type
 */
public interface Codec<T> {
    /** Strings, in UTF-8. */
    Codec<String> STRING = ScalarCodecs.string();

    /** One int. */
    Codec<Integer> INT = ScalarCodecs.of(Integer.class, Element.INT);

    /** One long. */
    Codec<Long> LONG = ScalarCodecs.of(Long.class, Element.LONG);

    /** One float. */
    Codec<Float> FLOAT = ScalarCodecs.of(Float.class, Element.FLOAT);

    /** One double. */
    Codec<Double> DOUBLE = ScalarCodecs.of(Double.class, Element.DOUBLE);

    /** One boolean. */
    Codec<Boolean> BOOLEAN = ScalarCodecs.of(Boolean.class, Element.BOOLEAN);

    /** Returns the bytes of a value. */
    byte[] encode(T value) throws IOException;

    /** Returns the value that {@link #encode} gave these bytes for, and throws if there is none. */
    T decode(byte[] bytes) throws IOException;

    /** Returns a codec for another type, which converts to and from this one's. */
    default <U> Codec<U> convert(Function<? super U, ? extends T> to, Function<? super T, ? extends U> from) {
        return CompositeCodecs.converted(this, to, from);
    }

    /**
     * Returns the codec of a record, an enum or a sealed interface. Components may be of those kinds too, or be
     * primitives and their boxes, arrays, {@code String}, {@code Optional}, {@code List}, {@code Set} or {@code Map}; and
     * they may be null. Decoded collections keep their order, and may be changed.
     *
     * <p>It builds only the declared types, through their canonical constructors. It refuses the bytes of a type with
     * another simple name or another declaration.
     *
     * @throws BadArgumentException if a component is of another type, or a record's module hides it from Tutti
     */
    static <T> Codec<T> record(Class<T> type) {
        return RecordCodec.of(type);
    }

    /** Returns the codec of an array of primitives, such as {@code float[].class}. Calls move these without a copy. */
    static <A> Codec<A> array(Class<A> type) {
        return ArrayCodec.of(type);
    }

    /** Returns a codec for lists; those that it decodes may be changed. */
    static <E> Codec<List<E>> list(Codec<E> element) {
        return CompositeCodecs.list(element);
    }

    /** Returns a codec for maps; those that it decodes keep their order, and may be changed. */
    static <K, V> Codec<Map<K, V>> map(Codec<K> key, Codec<V> value) {
        return CompositeCodecs.map(key, value);
    }
}
