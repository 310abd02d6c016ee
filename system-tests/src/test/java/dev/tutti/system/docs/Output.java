package dev.tutti.system.docs;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Compares what a page shows with what was printed. {@code ...} stands for any text, or alone for any lines. */
final class Output {
    private static final String GAP = "...";

    private Output() {}

    static boolean matches(String shown, String printed) {
        String pattern = lines(shown).stream()
                .map(line -> line.strip().equals(GAP) ? "(?s:.*\n)?" : pattern(line) + "\n")
                .collect(joining());
        return lines(printed).stream()
                .map(line -> line + "\n")
                .collect(joining())
                .matches(pattern);
    }

    static boolean matchesInAnyOrder(String shown, String printed) {
        List<String> left = new ArrayList<>(lines(printed));
        boolean open = false;
        for (String line : lines(shown)) {
            if (line.strip().equals(GAP)) {
                open = true;
            } else if (!left.stream()
                    .filter(candidate -> candidate.matches(pattern(line)))
                    .findFirst()
                    .map(left::remove)
                    .orElse(false)) {
                return false;
            }
        }
        return open || left.isEmpty();
    }

    private static List<String> lines(String text) {
        return text.stripTrailing().lines().map(String::stripTrailing).toList();
    }

    private static String pattern(String line) {
        return Arrays.stream(line.split(Pattern.quote(GAP), -1))
                .map(Pattern::quote)
                .collect(joining(".*"));
    }
}
