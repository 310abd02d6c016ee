package dev.tutti.mca.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user meant. */
public final class Spelling {
    private Spelling() {}

    /** Returns the name nearest to a misspelt one, unless it differs in more than about a third of the letters. */
    public static Optional<String> nearest(String given, Collection<String> names) {
        return within(Math.max(1, (given.length() + 1) / 3), given, names);
    }

    /** Returns {@code Did you mean "name"?} and a space, ready to precede a sentence; or "" if no name is near. */
    public static String didYouMean(String given, Collection<String> names) {
        return nearest(given, names)
                .map(name -> "Did you mean \"" + name + "\"? ")
                .orElse("");
    }

    /** Returns the first of the nearest names that are at most so many edits away. */
    public static Optional<String> within(int edits, String given, Collection<String> names) {
        String wanted = given.toLowerCase(Locale.ROOT);
        String best = null;
        int least = edits + 1;
        for (String name : names) {
            if (Math.abs(name.length() - wanted.length()) < least) {
                int distance = distance(wanted, name.toLowerCase(Locale.ROOT));
                if (distance < least) {
                    least = distance;
                    best = name;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** Counts insertions, deletions, replacements and swaps of neighbours (optimal string alignment). */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
