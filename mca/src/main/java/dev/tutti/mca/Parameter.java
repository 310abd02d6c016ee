package dev.tutti.mca;

import dev.tutti.mca.declaration.Declaration;
import dev.tutti.mca.declaration.Declaration.Agreement;
import dev.tutti.mca.declaration.Declaration.Paths;
import dev.tutti.mca.declaration.Declaration.ValueType;
import dev.tutti.mca.declaration.Limits;
import dev.tutti.mca.declaration.Limits.Scale;
import dev.tutti.mca.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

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
    private final String name;
    private final Declaration<T> declaration;
    private final Supplier<List<Choice>> choices;

    private Parameter(String name, ValueType<T> type, String defaultText, Scale scale) {
        this(
                name,
                new Declaration<>(type, defaultText, Limits.open(scale), "", Agreement.VALUE, Paths.NONE, null),
                List::of);
    }

    private Parameter(String name, Declaration<T> declaration, Supplier<List<Choice>> choices) {
        this.name = name;
        this.declaration = declaration;
        this.choices = choices;
    }

    /** Declares a whole number, which may be written in hexadecimal after {@code 0x}. */
    public static Parameter<Integer> integer(String name, int defaultValue) {
        ValueType<Integer> type = new ValueType<>("integer", Parameter::parseInteger, null);
        return new Parameter<>(name, type, Integer.toString(defaultValue), Scale.COUNT);
    }

    /** Declares a size, written as {@link Units#parseBytes} reads it. */
    public static Parameter<Long> bytes(String name, long defaultValue) {
        ValueType<Long> type = new ValueType<>("size", Units::parseBytes, null);
        return new Parameter<>(name, type, Units.formatBytes(defaultValue), Scale.BYTES);
    }

    /** Declares a duration, written as {@link Units#parseDuration} reads it. */
    public static Parameter<Duration> duration(String name, Duration defaultValue) {
        ValueType<Duration> type = new ValueType<>("duration", Units::parseDuration, null);
        return new Parameter<>(name, type, Units.formatDuration(defaultValue), Scale.TIME);
    }

    /** Declares a switch: true, 1, yes or on; false, 0, no or off. */
    public static Parameter<Boolean> flag(String name, boolean defaultValue) {
        ValueType<Boolean> type = new ValueType<>("flag", Parameter::parseFlag, Object::toString);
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
        ValueType<String> type = new ValueType<>("choice", text -> parseChoice(text, valid), Function.identity());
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
        return new Parameter<>(name, new ValueType<>(typeName, parser, null), defaultText, Scale.NONE);
    }

    /** Refuses a number or size below the limit. */
    public Parameter<T> atLeast(long limit) {
        return with(declaration.withLimits(numbers().from(limit)));
    }

    /** Refuses a number or size above the limit. */
    public Parameter<T> atMost(long limit) {
        return with(declaration.withLimits(numbers().to(limit)));
    }

    /** Refuses a duration below the limit. */
    public Parameter<T> atLeast(Duration limit) {
        return with(declaration.withLimits(durations().from(limit.toNanos())));
    }

    /** Refuses a duration above the limit. */
    public Parameter<T> atMost(Duration limit) {
        return with(declaration.withLimits(durations().to(limit.toNanos())));
    }

    /** Gives the table of values that refusals and {@code tutti info} show. The parser decides what is accepted. */
    public Parameter<T> choices(List<Choice> table) {
        List<Choice> copy = List.copyOf(table);
        return choices(() -> copy);
    }

    /** As {@link #choices(List)}, for a table that is costly to make: it is asked for only when it is shown. */
    public Parameter<T> choices(Supplier<List<Choice>> table) {
        return new Parameter<>(name, declaration, table);
    }

    /** Gives a sentence or two for {@code tutti info} and the manual. */
    public Parameter<T> help(String text) {
        return with(declaration.withHelp(text));
    }

    /** Lets the value differ between ranks, as verbosity may: their agreement check leaves it out. */
    public Parameter<T> local() {
        return with(declaration.withAgreement(Agreement.NONE));
    }

    /**
     * Says that setting it to its default is not the same as leaving it unset, since the component asks {@link
     * Parameters#isSet}. Ranks must then agree on that too.
     */
    public Parameter<T> distinctFromUnset() {
        return with(declaration.withAgreement(Agreement.VALUE_OR_UNSET));
    }

    /** Says what the ranks compare in place of the text, such as a digest of a file's rules instead of its path. */
    public Parameter<T> comparedBy(Function<T, String> digest) {
        return with(declaration.withComparison(digest));
    }

    /**
     * Says that the text names a file or folder. A relative path that the launcher hands to a rank then reaches the
     * parser resolved against the launcher's working folder, unless it starts with {@code classpath:}.
     */
    public Parameter<T> path() {
        return with(declaration.withPaths(Paths.ONE));
    }

    /** As {@link #path}, for several that are separated as in a class path. A colon within one is {@code \:}. */
    public Parameter<T> paths() {
        return with(declaration.withPaths(Paths.MANY));
    }

    /** Returns the name within its component, such as {@code priority}. */
    public String name() {
        return name;
    }

    /** Returns the value that it has when nobody sets it. */
    public T defaultValue() {
        return declaration.parse(declaration.defaultText());
    }

    /** Returns the table of its values, which is empty for most types. */
    public List<Choice> choices() {
        return List.copyOf(choices.get());
    }

    /**
     * For this module alone: no other can read the result's package.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden
    public Declaration<T> declaration() {
        return declaration;
    }

    @Override
    public String toString() {
        return name;
    }

    private Parameter<T> with(Declaration<T> changed) {
        return new Parameter<>(name, changed, choices);
    }

    private Limits numbers() {
        Scale scale = declaration.limits().scale();
        return limitsIf(scale == Scale.COUNT || scale == Scale.BYTES, "number");
    }

    private Limits durations() {
        return limitsIf(declaration.limits().scale() == Scale.TIME, "duration");
    }

    private Limits limitsIf(boolean fits, String limit) {
        if (!fits) {
            throw new IllegalArgumentException("The " + declaration.type().name() + " parameter \"" + name
                    + "\" cannot be limited by a " + limit + ".");
        }
        return declaration.limits();
    }

    private static Integer parseInteger(String text) {
        try {
            return text.startsWith("0x") ? Integer.decode(text) : Integer.valueOf(text);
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
