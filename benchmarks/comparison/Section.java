import java.util.List;
import java.util.Locale;

/** A part of the comparison that is measured, saved and shown on its own. */
enum Section {
    PROGRAMS(2),
    PROGRAMS_TCP(2),
    PROGRAMS_CROWDED(8),
    STARTUP(4),
    /** Single calls after one second of warm-up. */
    WARMUP(2),
    SHM(2),
    /** Non-blocking and persistent calls, the other collectives, and dup. */
    FORMS(2),
    OVERLAP(2),
    TCP(2),
    /** More ranks than cores. */
    CROWDED(8),
    MPJ(2),
    CALLS(2),
    RESOURCES(64);

    final int ranks;

    Section(int ranks) {
        this.ranks = ranks;
    }

    boolean isOverTcp() {
        return this == TCP || this == PROGRAMS_TCP;
    }

    /** Returns what to add to {@code tutti run} or {@code tutti bench}. */
    List<String> tuttiOptions() {
        return isOverTcp() ? List.of("--mca", "transport", "tcp") : List.of();
    }

    List<Program> programs() {
        return switch (this) {
            case PROGRAMS -> List.of(Program.values());
            case PROGRAMS_TCP -> List.of(Program.CALLS, Program.SOLVER);
            case PROGRAMS_CROWDED -> List.of(Program.CALLS, Program.SOLVER, Program.BUCKETS);
            default -> List.of();
        };
    }

    List<String> collectives() {
        return this == FORMS
                ? List.of(
                        "ibcast",
                        "iallreduce",
                        "persistent_bcast",
                        "persistent_allreduce",
                        "gatherv",
                        "scatterv",
                        "allgatherv",
                        "alltoallv",
                        "reduce_scatter",
                        "scan",
                        "neighbor_alltoall",
                        "dup")
                : List.of("pingpong", "barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall");
    }

    /** The sections whose cells take long have fewer sizes. */
    List<String> sizes() {
        return switch (this) {
            case FORMS -> List.of("8", "1KiB", "64KiB", "1MiB");
            case WARMUP, CROWDED, MPJ -> List.of("8", "1KiB", "64KiB", "1MiB", "16MiB");
            default -> List.of("8", "128", "1KiB", "8KiB", "64KiB", "256KiB", "1MiB", "4MiB", "16MiB");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
