package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** What is printed at once when a rank fails and the job goes on. */
final class FailureMessages {
    private static final int MOST_TRACES = 64;

    /** The latest. Many ranks often throw the same, and one stack trace does for all. */
    private final SequencedSet<String> traces = new LinkedHashSet<>();

    /** Returns nothing for a rank that has succeeded or was lost. */
    String of(RankExit exit) {
        return !exit.failed() || exit.wasLost() ? "" : message(exit, "");
    }

    /** For a newcomer of a call that has failed. Only an exception of its own adds to what that call throws. */
    String ofOutsider(RankExit exit) {
        return exit.thrown() == null || exit.peer() >= 0 ? "" : message(exit, ", which had yet to join,");
    }

    private synchronized String message(RankExit exit, String remark) {
        FailureReport thrown = exit.thrown();
        String trace = thrown != null && traces.add(thrown.stackTrace()) ? thrown.stackTrace() : "";
        if (traces.size() > MOST_TRACES) {
            traces.removeFirst();
        }
        return trace + "tutti: rank " + exit.rank() + remark + " " + exit.description() + "\n";
    }
}
