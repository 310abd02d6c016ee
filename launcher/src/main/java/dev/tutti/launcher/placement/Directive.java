package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * Reads the value of {@code --map-by}, {@code --rank-by} or {@code --bind-to}, as in {@code ppr:2:socket:PE=4}. As for
 * mpirun, a keyword takes either letter case, and may be cut short while it stays unique.
 */
final class Directive {
    private final String source;
    private final Deque<String> words;

    Directive(String option, String text) {
        source = option + " " + text;
        words = new ArrayDeque<>(List.of(text.strip().toLowerCase(Locale.ROOT).split("[:,=]", -1)));
    }

    boolean hasNext() {
        return !words.isEmpty();
    }

    /** Skips an empty word, and returns whether there was one. */
    boolean skipEmpty() {
        return "".equals(words.peek()) && words.poll() != null;
    }

    /** Reads the name of a resource, or one of the other keywords. */
    String resourceOr(String... others) {
        List<String> choices = new ArrayList<>(List.of(others));
        choices.addAll(Resource.KEYWORDS);
        return keyword(choices);
    }

    String keyword(List<String> choices) {
        String word = words.isEmpty() ? "" : words.remove();
        List<String> matches =
                choices.stream().filter(choice -> choice.startsWith(word)).toList();
        if (matches.contains(word)) {
            return word;
        } else if (matches.size() == 1 && !word.isEmpty()) {
            return matches.getFirst();
        }
        throw refusal((word.isEmpty() ? "a word is missing. " : "cannot read \"" + word + "\". ")
                + Spelling.didYouMean(word, choices) + "The choices there are: " + String.join(", ", choices) + ".");
    }

    int count() {
        String word = words.isEmpty() ? "" : words.remove();
        if (!word.matches("0*[1-9]\\d{0,3}")) {
            throw refusal("\"" + word + "\" is not a number from 1 to 9999. Write as in ppr:2:node or socket:PE=4.");
        }
        return Integer.parseInt(word);
    }

    UsageException refusal(String cause) {
        return new UsageException(source + ": " + cause);
    }
}
