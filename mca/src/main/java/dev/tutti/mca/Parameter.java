package dev.tutti.mca;

import dev.tutti.mca.Range.Scale;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of a parameter: its name, type, default, valid values and help.
 *
 * {@snippet :
 * static final Parameter<Integer> VERBOSE = Parameter.integer("verbose", 0).atLeast(0).help("At 10, log every call.");
 * }
 *
 * <p>A declaration is immutable, and each modifier returns a new one. It is also the key to its value, by identity:
 * keep it in a field, list it in {@link Component#parameters()}, and read it with {@link Parameters#get}.
 *
 * @param <T> the type of its value
 */
public final class Parameter<T> {
    /** Whether the text names files, which must still be found by a rank that runs in another folder. */
    enum Paths {
        NONE,
        ONE,
        MANY
    }

    /** What a factory fixes. A type without a spelling of its own is shown as the user wrote it. */
    private record Type<T>(
            String name,
            Function<String, T> parser,
            @Nullable Function<T, String> spelling) {}

    private final String name;
    private final Type<T> type;
    private final String defaultText;
    private final Range range;
    private final Supplier<List<Choice>> choices;
    private final String help;
    private final boolean local;
    private final Paths paths;
    private final @Nullable Function<T, String> comparison;

    private Parameter(String name, Type<T> type, String defaultText, Scale scale) {
        this(name, type, defaultText, Range.open(scale), List::of, "", false, Paths.NONE, null);
    }

    private Parameter(
            String name,
            Type<T> type,
            String defaultText,
            Range range,
            Supplier<List<Choice>> choices,
            String help,
            boolean local,
            Paths paths,
            @Nullable Function<T, String> comparison) {
        this.name = name;
        this.type = type;
        this.defaultText = defaultText;
        this.range = range;
        this.choices = choices;
        this.help = help;
        this.local = local;
        this.paths = paths;
        this.comparison = comparison;
    }

    /** Declares a whole number. */
    public static Parameter<Integer> integer(String name, int defaultValue) {
        Type<Integer> type = new Type<>("integer", Parameter::parseInteger, null);
        return new Parameter<>(name, type, Integer.toString(defaultValue), Scale.COUNT);
    }

    /** Declares a size, written as {@link Units#parseBytes} reads it. */
    public static Parameter<Long> bytes(String name, long defaultValue) {
        Type<Long> type = new Type<>("size", Units::parseBytes, null);
        return new Parameter<>(name, type, Units.formatBytes(defaultValue), Scale.BYTES);
    }

    /** Declares a duration, written as {@link Units#parseDuration} reads it. */
    public static Parameter<Duration> duration(String name, Duration defaultValue) {
        Type<Duration> type = new Type<>("duration", Units::parseDuration, null);
        return new Parameter<>(name, type, Units.formatDuration(defaultValue), Scale.TIME);
    }

    /** Declares a switch: true, 1, yes or on; false, 0, no or off. */
    public static Parameter<Boolean> flag(String name, boolean defaultValue) {
        Type<Boolean> type = new Type<>("flag", Parameter::parseFlag, Object::toString);
        return new Parameter<>(name, type, Boolean.toString(defaultValue), Scale.NONE);
    }

    /** Declares free text. */
    public static Parameter<String> text(String name, String defaultValue) {
        return of(name, "text", defaultValue, Function.identity());
    }

    /** Declares one of a few names, which users may write in either letter case. */
    public static Parameter<String> choice(String name, String defaultValue, Choice... choices) {
        return choice(name, defaultValue, List.of(choices));
    }

    /** Declares one of a few names, which users may write in either letter case. */
    public static Parameter<String> choice(String name, String defaultValue, List<Choice> choices) {
        List<Choice> valid = List.copyOf(choices);
        Type<String> type = new Type<>("choice", text -> parseChoice(text, valid), Function.identity());
        return new Parameter<>(name, type, defaultValue, Scale.NONE).choices(valid);
    }

    /**
     * Declares a value of any type. Ranks compare its text, unless {@link #comparedBy} says otherwise.
     *
     * @param typeName a word for {@code tutti info}, such as {@code algorithm}
     * @param parser reads the default and users' text, when the configuration is resolved. It never returns null, and
     *     refuses with an {@link IllegalArgumentException} whose message gives the cause alone ("no such algorithm"):
     *     the name, the text, its source and any {@link #choices(List) choices} are added to it.
     */
    public static <T> Parameter<T> of(String name, String typeName, String defaultText, Function<String, T> parser) {
        return new Parameter<>(name, new Type<>(typeName, parser, null), defaultText, Scale.NONE);
    }

    /** Refuses a number or size below the limit. */
    public Parameter<T> atLeast(long limit) {
        return within(numbers().from(limit));
    }

    /** Refuses a number or size above the limit. */
    public Parameter<T> atMost(long limit) {
        return within(numbers().to(limit));
    }

    /** Refuses a duration below the limit. */
    public Parameter<T> atLeast(Duration limit) {
        return within(durations().from(limit.toNanos()));
    }

    /** Refuses a duration above the limit. */
    public Parameter<T> atMost(Duration limit) {
        return within(durations().to(limit.toNanos()));
    }

    /** Gives the table of values that refusals and {@code tutti info} show. The parser decides what is accepted. */
    public Parameter<T> choices(List<Choice> table) {
        List<Choice> copy = List.copyOf(table);
        return choices(() -> copy);
    }

    /** As {@link #choices(List)}, for a table that is costly to make: it is asked for only when it is shown. */
    public Parameter<T> choices(Supplier<List<Choice>> table) {
        return new Parameter<>(name, type, defaultText, range, table, help, local, paths, comparison);
    }

    /** Gives a sentence or two for {@code tutti info} and the manual. */
    public Parameter<T> help(String text) {
        return new Parameter<>(name, type, defaultText, range, choices, text, local, paths, comparison);
    }

    /** Lets the value differ between ranks, as verbosity may: their agreement check leaves it out. */
    public Parameter<T> local() {
        return new Parameter<>(name, type, defaultText, range, choices, help, true, paths, comparison);
    }

    /** Says what the ranks compare in place of the text, such as a digest of a file's rules instead of its path. */
    public Parameter<T> comparedBy(Function<T, String> digest) {
        return new Parameter<>(name, type, defaultText, range, choices, help, local, paths, digest);
    }

    /**
     * Says that the text names a file or folder. A relative path that the launcher hands to a rank then reaches the
     * parser resolved against the launcher's working folder.
     */
    public Parameter<T> path() {
        return naming(Paths.ONE);
    }

    /** Returns the name within its component, such as {@code priority}. */
    public String name() {
        return name;
    }

    /** Returns the value that it has when nobody sets it. */
    public T defaultValue() {
        return parse(defaultText);
    }

    @Override
    public String toString() {
        return name;
    }

    Parameter<T> naming(Paths kind) {
        return new Parameter<>(name, type, defaultText, range, choices, help, local, kind, comparison);
    }

    T parse(String text) {
        T value = type.parser().apply(text);
        range.check(value);
        return value;
    }

    /** Returns one spelling for all texts that mean the same, where the type has one. */
    String spell(T value, String text) {
        if (range.scale() != Scale.NONE) {
            return range.format(Range.magnitude(value));
        }
        Function<T, String> spelling = type.spelling();
        return spelling == null ? text : spelling.apply(value);
    }

    String compared(T value, String text) {
        return comparison == null ? spell(value, text) : comparison.apply(value);
    }

    String typeName() {
        return type.name();
    }

    String defaultText() {
        return defaultText;
    }

    Range range() {
        return range;
    }

    List<Choice> table() {
        return List.copyOf(choices.get());
    }

    String helpText() {
        return help;
    }

    boolean isLocal() {
        return local;
    }

    Paths paths() {
        return paths;
    }

    private Parameter<T> within(Range limits) {
        return new Parameter<>(name, type, defaultText, limits, choices, help, local, paths, comparison);
    }

    private Range numbers() {
        return rangeIf(range.scale() == Scale.COUNT || range.scale() == Scale.BYTES, "number");
    }

    private Range durations() {
        return rangeIf(range.scale() == Scale.TIME, "duration");
    }

    private Range rangeIf(boolean fits, String limit) {
        if (!fits) {
            throw new IllegalArgumentException(
                    "The " + type.name() + " parameter \"" + name + "\" cannot be limited by a " + limit + ".");
        }
        return range;
    }

    private static Integer parseInteger(String text) {
        try {
            return Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    text.matches("[-+]?[0-9]+") ? "out of range. It must fit in 32 bits" : "not a whole number", e);
        }
    }

    private static Boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw new IllegalArgumentException("not a flag. Write true, 1, yes or on; false, 0, no or off");
        };
    }

    private static String parseChoice(String text, List<Choice> choices) {
        for (Choice choice : choices) {
            if (choice.name().equalsIgnoreCase(text)) {
                return choice.name();
            }
        }
        throw new IllegalArgumentException("no such choice");
    }
}
