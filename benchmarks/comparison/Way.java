import java.util.Locale;

/** The ways in which a whole program runs on Tutti. */
enum Way {
    /** Tutti's own API, under {@code tutti run}. */
    RUN("Tutti", ""),
    /** Package {@code mpi}, under {@code tutti run}. */
    MPI("Tutti through mpi", ", through package mpi"),
    /** Tutti's own API, under {@code java} with no options. */
    JAVA("Tutti under java", ", under plain java");

    final String label;

    /** What follows the program's name in a table or a chart. */
    final String suffix;

    Way(String label, String suffix) {
        this.label = label;
        this.suffix = suffix;
    }

    boolean runs(Program program, Section section) {
        return switch (this) {
            case RUN -> true;
            case MPI -> section == Section.PROGRAMS && program != Program.HITS && program != Program.HEAT;
            case JAVA -> section == Section.PROGRAMS && program == Program.SOLVER;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
