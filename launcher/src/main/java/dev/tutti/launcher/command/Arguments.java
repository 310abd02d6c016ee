package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads values on the command line, with the same kind of refusal that parameters get. */
final class Arguments {
    private Arguments() {}

    static <T> T parse(String what, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new UsageException(what + " \"" + text + "\": " + e.getMessage() + ".", e);
        }
    }

    /** Finds a collective in any of its spellings: reduce_scatter, reduce-scatter or reduceScatter. */
    static <T> T collective(String text, T[] choices) {
        for (T choice : choices) {
            if (choice.toString().replace("_", "").equalsIgnoreCase(text.replaceAll("[-_]", ""))) {
                return choice;
            }
        }
        List<String> names = Arrays.stream(choices).map(Object::toString).toList();
        throw new UsageException("no such collective: \"" + text + "\". " + Spelling.didYouMean(text, names)
                + "The choices are: " + String.join(", ", names) + ".");
    }
}
