import java.util.Locale;

/** The elements of a picture. */
final class Svg {
    private final StringBuilder text = new StringBuilder();

    /** Adds an element, given as a format and its values. */
    void add(String element, Object... values) {
        text.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    static String escape(String words) {
        return words.replace("&", "&amp;").replace("<", "&lt;");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
