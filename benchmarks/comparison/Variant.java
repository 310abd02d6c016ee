import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The ways in which Tutti takes part, each as a job of its own. */
enum Variant {
    HEAP("Tutti"),
    NATIVE("Tutti native", "--buffer", "native"),
    MIXED("Tutti mixed", "--mixed");

    final String label;
    final List<String> options;

    Variant(String label, String... options) {
        this.label = label;
        this.options = List.of(options);
    }

    static boolean isTutti(String library) {
        return Stream.of(values()).anyMatch(variant -> variant.label.equals(library));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
