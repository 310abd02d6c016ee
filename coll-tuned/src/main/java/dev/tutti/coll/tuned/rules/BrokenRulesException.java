package dev.tutti.coll.tuned.rules;

/** The refusal of a rules file, as {@code file:line: cause}. */
final class BrokenRulesException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_QUOTE = 40;

    BrokenRulesException(String file, int line, String cause) {
        super(file + ":" + line + ": " + cause);
    }

    /** Quotes a piece of the file, which may be anything, so that it fits in a message. */
    static String quote(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + shown.replaceAll("\\p{Cntrl}", "?") + '"';
    }
}
