import java.util.Locale;

/** A part of the comparison that is measured, saved and shown on its own. */
enum Section {
    SHM(2),
    TCP(2),
    /** More ranks than cores. */
    CROWDED(8),
    MPJ(2),
    CALLS(2),
    STARTUP(4),
    RESOURCES(64);

    final int ranks;

    Section(int ranks) {
        this.ranks = ranks;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
