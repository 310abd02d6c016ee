import java.util.List;
import java.util.Locale;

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
        return library.startsWith(HEAP.label);
    }

    boolean runsIn(Section section) {
        return this == HEAP || section == Section.SHM || (this == NATIVE && section == Section.TCP);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
