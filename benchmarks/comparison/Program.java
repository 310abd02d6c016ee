import java.util.Locale;

/** A whole program of {@code benchmarks/programs/whole}. */
enum Program {
    CALLS(100_000),
    SOLVER(20_000),
    BUCKETS(20_000),
    TRAINING(1_000),
    HITS(8_000),
    HEAT(20_000);

    private final int steps;

    Program(int steps) {
        this.steps = steps;
    }

    /** Where eight ranks share the cores, a program that computes takes a quarter of the steps. */
    int steps(Section section) {
        return section == Section.PROGRAMS_CROWDED && this != CALLS ? steps / 4 : steps;
    }

    Cell cell(int steps) {
        return new Cell(this + " " + steps, 0);
    }

    boolean isIn(Cell cell) {
        return cell.subject().startsWith(this + " ");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
