package dev.tutti.mca.source;

import java.util.Locale;

/**
 * One {@code name = text} from any source, not yet checked.
 *
 * @param source where it was written, to follow the word "from"
 * @param folder what a relative path in the text starts from; "" for this process's working folder
 */
public record Assignment(String name, String text, Precedence level, String source, String folder) {
    /** The one parameter whose list is separated as a class path is, and not by commas. */
    public static final String PLUGIN_PATH = "mca_plugin_path";

    private static final String LIST_SUFFIX = "_components";

    /** Takes a name in any source's spelling: dots or underscores, in either letter case. */
    public static Assignment of(String spelling, String text, Precedence level, String source) {
        return new Assignment(nameOf(spelling), text.strip(), level, source, "");
    }

    /** Returns the one name that all spellings stand for. */
    public static String nameOf(String spelling) {
        String name = spelling.strip().toLowerCase(Locale.ROOT).replace('.', '_');
        int framework = name.indexOf('_');
        return framework > 0 && name.substring(framework).equals(LIST_SUFFIX) ? name.substring(0, framework) : name;
    }

    /** Returns the same assignment with other text. */
    public Assignment withText(String other) {
        return new Assignment(name, other, level, source, folder);
    }

    /** Returns the assignment that this one stands for. Its source still tells what the user wrote. */
    public Assignment translated(String otherName, String otherText) {
        return new Assignment(otherName, otherText, level, source + ", as " + name + " = " + text, folder);
    }

    /** Returns the name, the text and the source, for the start of a message. */
    public String describe() {
        return name + " = \"" + text + "\" (from " + source + ")";
    }
}
