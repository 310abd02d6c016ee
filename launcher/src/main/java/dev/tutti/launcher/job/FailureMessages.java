package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.util.HashSet;
import java.util.Set;

/** What is printed at once when a rank fails and the job goes on. */
final class FailureMessages {
    /** Many ranks often throw the same, and one stack trace does for all. */
    private final Set<String> traces = new HashSet<>();

    /** Returns nothing for a rank that has succeeded or was lost. */
    synchronized String of(RankExit exit) {
        if (!exit.failed() || exit.wasLost()) {
            return "";
        }
        FailureReport thrown = exit.thrown();
        String trace = thrown != null && traces.add(thrown.stackTrace()) ? thrown.stackTrace() : "";
        return trace + "tutti: rank " + exit.rank() + " " + exit.description() + "\n";
    }
}
