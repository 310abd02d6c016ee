package dev.tutti.call;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.tutti.Datatype;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The datatypes in which a collective on values announces their lengths. Each is two longs, and there is one for each
 * primitive, so that a component can tell what a rank expects before any value moves.
 */
public final class ValueLengths {
    private static final Map<Class<?>, Datatype> BY_PRIMITIVE = Stream.<Class<?>>of(
                    byte.class,
                    boolean.class,
                    char.class,
                    short.class,
                    int.class,
                    long.class,
                    float.class,
                    double.class)
            .collect(toUnmodifiableMap(primitive -> primitive, _ -> Datatype.contiguous(2, Datatype.LONG)));
    private static final Map<Datatype, Class<?>> BY_TYPE =
            BY_PRIMITIVE.entrySet().stream().collect(toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

    private ValueLengths() {}

    /** Returns the datatype for the lengths of arrays of a primitive. */
    public static Datatype of(Class<?> primitive) {
        return Objects.requireNonNull(BY_PRIMITIVE.get(primitive));
    }

    /** Returns the primitive that a datatype announces, if it is one of these. */
    public static Optional<Class<?>> announcedBy(Datatype type) {
        return Optional.ofNullable(BY_TYPE.get(type));
    }
}
