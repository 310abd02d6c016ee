package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the words of {@code java @file}. White space parts them, and {@code #} starts a comment. Quotes keep both, up to
 * the line's end. Only between quotes does a backslash escape a character, or continue the line.
 */
final class ArgumentFile {
    private static final String SPACE = " \t\f\r\n";

    private ArgumentFile() {}

    static List<String> read(Path file) {
        try {
            return words(new String(Files.readAllBytes(file), Charset.forName(System.getProperty("native.encoding"))));
        } catch (IOException e) {
            throw new UsageException("java @" + file.getFileName() + ": there is no readable file " + file + ".", e);
        }
    }

    static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        int next = 0;
        while (next < text.length()) {
            char c = text.charAt(next++);
            if (isLineEnd(c) || (quote == 0 && SPACE.indexOf(c) >= 0)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                quote = 0;
            } else if (quote == 0 && c == '#') {
                // As in java, a comment takes with it a word that it touches.
                word = null;
                while (next < text.length() && !isLineEnd(text.charAt(next))) {
                    next++;
                }
            } else {
                word = word == null ? new StringBuilder() : word;
                if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                    quote = quote == 0 ? c : 0;
                } else if (quote != 0 && c == '\\' && next < text.length()) {
                    next = unescape(text, next, word);
                } else {
                    word.append(c);
                }
            }
        }
        if (word != null) {
            words.add(word.toString());
        }
        return words;
    }

    /** Reads what follows a backslash, and returns where to go on. */
    private static int unescape(String text, int from, StringBuilder word) {
        char c = text.charAt(from);
        int next = from + 1;
        if (isLineEnd(c)) {
            while (next < text.length() && SPACE.indexOf(text.charAt(next)) >= 0) {
                next++;
            }
        } else {
            int letter = "nrtf".indexOf(c);
            word.append(letter < 0 ? c : "\n\r\t\f".charAt(letter));
        }
        return next;
    }

    private static boolean isLineEnd(char c) {
        return c == '\n' || c == '\r';
    }
}
