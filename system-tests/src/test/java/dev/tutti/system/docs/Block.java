package dev.tutti.system.docs;

import java.util.Map;
import java.util.Optional;

/** A fenced block of a page, with the marks in the HTML comments above it. */
record Block(String page, int line, String language, String text, Map<String, String> marks) {
    Optional<String> mark(String name) {
        return Optional.ofNullable(marks.get(name));
    }

    boolean has(String mark) {
        return marks.containsKey(mark);
    }

    @Override
    public String toString() {
        return "the " + language + " block at " + page + ":" + line;
    }
}
