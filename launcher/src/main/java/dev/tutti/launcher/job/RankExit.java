package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a rank's process ended, and what it threw, if it did.
 *
 * @param expulsion why the job has declared it dead, though its process may still run
 */
record RankExit(
        int rank,
        int status,
        @Nullable FailureReport thrown,
        @Nullable String expulsion) {
    private static final int SIGNALLED = 128;
    private static final int LONGEST_BRIEF = 300;

    /** Those whose numbers Linux and macOS agree on. */
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 3, "SIGQUIT", 4, "SIGILL", 6, "SIGABRT", 9, "SIGKILL", 11, "SIGSEGV", 15,
            "SIGTERM");

    RankExit(int rank, int status, @Nullable FailureReport thrown) {
        this(rank, status, thrown, null);
    }

    static RankExit expelled(int rank, String description) {
        return new RankExit(rank, 1, null, description);
    }

    /** Returns it without the stack trace, which a long job must not keep for each rank that it has lost. */
    RankExit withoutTrace() {
        return thrown == null
                ? this
                : new RankExit(rank, status, new FailureReport(thrown.peer(), thrown.summary(), ""), expulsion);
    }

    /** Returns whether it was ended from outside, rather than by its own program. */
    boolean wasLost() {
        return expulsion != null || (thrown == null && SIGNALS.containsKey(status - SIGNALLED));
    }

    boolean failed() {
        return status != 0;
    }

    /** Returns the other rank whose failure or absence made this one fail, or a constant of {@link FailureReport}. */
    int peer() {
        return thrown == null || thrown.peer() == rank ? FailureReport.NO_PEER : thrown.peer();
    }

    /** As {@link #description}, for the other ranks' exceptions: one short line with no full stop. */
    String shortDescription() {
        String line = description().lines().findFirst().orElse("");
        return line.length() > LONGEST_BRIEF
                ? line.substring(0, LONGEST_BRIEF) + " [...]"
                : line.replaceFirst("\\.$", "");
    }

    /**
     * Returns the rest of a sentence that starts "rank 2". Java reports death by a signal as a shell does, as 128 plus
     * its number.
     */
    String description() {
        if (expulsion != null) {
            return expulsion;
        }
        if (thrown != null) {
            return "failed: " + thrown.summary();
        }
        String signal = SIGNALS.get(status - SIGNALLED);
        return signal == null
                ? "exited with status " + status
                : "was killed by signal " + (status - SIGNALLED) + " (" + signal + ", status " + status + ")";
    }
}
