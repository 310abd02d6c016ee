package dev.tutti.mca.declaration;

import dev.tutti.mca.context.ContextLoader;
import dev.tutti.mca.declaration.Limits.Scale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a parameter's text is read, shown and compared.
 *
 * @param agreement what all ranks must have alike
 * @param comparison gives what ranks compare in place of the text
 */
public record Declaration<T>(
        ValueType<T> type,
        String defaultText,
        Limits limits,
        String help,
        Agreement agreement,
        Paths paths,
        @Nullable Function<T, String> comparison) {
    /** What all ranks must have alike. */
    public enum Agreement {
        NONE,
        VALUE,
        /** Also whether it is set at all. */
        VALUE_OR_UNSET
    }

    /** Whether the text names files, which a rank that runs in another folder must still find. */
    public enum Paths {
        NONE,
        ONE,
        MANY
    }

    /** A type of value. One without a spelling of its own is shown as the user wrote it. */
    public record ValueType<T>(
            String name,
            Function<String, T> parser,
            @Nullable Function<T, String> spelling) {}

    public T parse(String text) {
        try (ContextLoader _ = ContextLoader.forCodeOf(type.parser())) {
            T value = type.parser().apply(text);
            limits.check(value);
            return value;
        }
    }

    /** Returns one spelling for all texts that mean the same, where the type has one. */
    public String spell(T value, String text) {
        if (limits.scale() != Scale.NONE) {
            return limits.format(Limits.magnitude(value));
        }
        Function<T, String> spelling = type.spelling();
        return spelling == null ? text : spelling.apply(value);
    }

    /** Returns the text that all ranks must agree on. */
    public String compared(T value, String text) {
        return comparison == null ? spell(value, text) : comparison.apply(value);
    }

    public Declaration<T> withLimits(Limits other) {
        return new Declaration<>(type, defaultText, other, help, agreement, paths, comparison);
    }

    public Declaration<T> withHelp(String other) {
        return new Declaration<>(type, defaultText, limits, other, agreement, paths, comparison);
    }

    public Declaration<T> withAgreement(Agreement other) {
        return new Declaration<>(type, defaultText, limits, help, other, paths, comparison);
    }

    public Declaration<T> withPaths(Paths other) {
        return new Declaration<>(type, defaultText, limits, help, agreement, other, comparison);
    }

    public Declaration<T> withComparison(Function<T, String> other) {
        return new Declaration<>(type, defaultText, limits, help, agreement, paths, other);
    }
}
