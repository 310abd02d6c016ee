package dev.tutti.tools.picture;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HTML or SVG under construction. Values go in only through {@link #add}, which escapes them. */
final class Markup {
    private static final Pattern HOLE = Pattern.compile("\\{}");

    private final StringBuilder text = new StringBuilder();

    /** Adds a line of markup, with the next value in place of each {@code {}}. */
    Markup add(String template, Object... values) {
        Matcher holes = HOLE.matcher(template);
        for (int next = 0; holes.find(); next++) {
            holes.appendReplacement(text, Matcher.quoteReplacement(escape(values[next])));
        }
        holes.appendTail(text).append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }

    /** The result is ASCII, so that no terminal's encoding can spoil it. */
    private static String escape(Object value) {
        if (value instanceof Double number) {
            return String.format(Locale.ROOT, "%.1f", number).replace(".0", "");
        }
        StringBuilder escaped = new StringBuilder();
        value.toString().codePoints().forEach(point -> {
            if (point > '~' || "<>&\"".indexOf(point) >= 0) {
                escaped.append("&#").append(point).append(';');
            } else {
                // XML has no way to write most control characters.
                escaped.append(point < ' ' ? ' ' : (char) point);
            }
        });
        return escaped.toString();
    }
}
