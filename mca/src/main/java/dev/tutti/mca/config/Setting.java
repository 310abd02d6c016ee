package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.declaration.Declaration;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.text.Spelling;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A parameter with its value and that value's source: one row of {@code tutti info}. */
public final class Setting {
    private final String name;
    private final String prefix;
    private final Resolved<?> resolved;
    private final @Nullable Assignment assignment;

    private record Resolved<T>(Parameter<T> parameter, T value, String text) {
        static <T> Resolved<T> of(Parameter<T> parameter, String text) {
            return new Resolved<>(
                    parameter,
                    Objects.requireNonNull(parameter.declaration().parse(text), "its parser returned null"),
                    text);
        }

        String spelling() {
            return parameter.declaration().spell(value, text);
        }

        String compared() {
            return parameter.declaration().compared(value, text);
        }
    }

    private Setting(String name, String prefix, Resolved<?> resolved, @Nullable Assignment assignment) {
        this.name = name;
        this.prefix = prefix;
        this.resolved = resolved;
        this.assignment = assignment;
    }

    /** Returns a parameter at its default; what its parser throws is the fault of whoever declared it. */
    static Setting declared(String name, String prefix, Parameter<?> parameter) {
        return new Setting(
                name, prefix, Resolved.of(parameter, parameter.declaration().defaultText()), null);
    }

    /** Returns this parameter with a user's value, or refuses it. */
    Setting assigned(Assignment given) {
        try {
            return new Setting(name, prefix, Resolved.of(parameter(), withAbsolutePaths(given)), given);
        } catch (IllegalArgumentException | McaException e) {
            throw new McaException(given.describe() + ": " + explain(given.text(), e), e);
        } catch (Throwable e) {
            throw new McaException(given.describe() + ": the parser of " + prefix + " failed with " + e, e);
        }
    }

    /** Returns the full name, such as {@code coll_tuned_priority}. */
    public String name() {
        return name;
    }

    /** Returns the component or group that declared it, such as {@code coll_tuned}; for a list, its framework. */
    public String prefix() {
        return prefix;
    }

    /** Returns a word for its type, such as {@code integer} or {@code size}. */
    public String type() {
        return declaration().type().name();
    }

    /** Returns the value, as a user could write it. */
    public String value() {
        return resolved.spelling();
    }

    /** Returns the default, as a user could write it. */
    public String defaultValue() {
        return declaration().defaultText();
    }

    /** Returns whether a user gave the value, rather than the declaration. */
    public boolean isSet() {
        return assignment != null;
    }

    /** Returns the file and line, variable, property or label that the value came from; or {@code default}. */
    public String source() {
        return assignment == null ? "default" : assignment.source();
    }

    /** Returns its limits in words, such as {@code from 0 to 100}; or "" if it has none. */
    public String range() {
        return declaration().limits().describe();
    }

    /** Returns the table of its values, which is empty for most types. */
    public List<Choice> choices() {
        return parameter().choices();
    }

    /** Returns what it is for. */
    public String help() {
        return declaration().help();
    }

    /** Returns whether ranks may differ in it. */
    public boolean isLocal() {
        return declaration().agreement() == Declaration.Agreement.NONE;
    }

    /** Returns the name, the value and its source, for messages. */
    @Override
    public String toString() {
        return name + " = \"" + value() + "\" (" + (assignment == null ? "the default" : "from " + source()) + ")";
    }

    Declaration<?> declaration() {
        return parameter().declaration();
    }

    Parameter<?> parameter() {
        return resolved.parameter();
    }

    @Nullable
    Assignment assignment() {
        return assignment;
    }

    Object parsed() {
        return resolved.value();
    }

    String compared() {
        return !isSet() && declaration().agreement() == Declaration.Agreement.VALUE_OR_UNSET
                ? "unset"
                : resolved.compared();
    }

    private String withAbsolutePaths(Assignment given) {
        Path folder = Path.of(given.folder());
        if (given.text().isEmpty() || given.folder().isEmpty() || given.text().startsWith("classpath:")) {
            return given.text();
        }
        return switch (declaration().paths()) {
            case NONE -> given.text();
            case ONE -> folder.resolve(given.text()).toString();
            case MANY -> {
                StringJoiner paths = new StringJoiner(File.pathSeparator);
                for (Path path : Mca.splitPaths(given.text())) {
                    paths.add(Mca.inPathList(folder.resolve(path)));
                }
                yield paths.toString();
            }
        };
    }

    private String explain(String text, RuntimeException refusal) {
        String cause = Objects.requireNonNullElse(refusal.getMessage(), "not a valid " + type())
                .strip();
        StringBuilder message = new StringBuilder(cause);
        if (!cause.endsWith(".") && !cause.endsWith("?")) {
            message.append('.');
        }
        if (choices().isEmpty()) {
            return message.toString();
        }
        List<String> names = choices().stream().map(Choice::name).toList();
        boolean suggest = !(refusal instanceof ComponentList.UnknownComponentException) && !names.contains(text);
        message.append('\n')
                .append(suggest ? Spelling.didYouMean(text, names) : "")
                .append("The choices are:");
        int width = names.stream().mapToInt(String::length).max().orElseThrow();
        for (Choice choice : choices()) {
            String padding = " ".repeat(width - choice.name().length() + 2);
            message.append(("\n  " + choice.name() + padding + choice.description()).stripTrailing());
        }
        return message.toString();
    }
}
