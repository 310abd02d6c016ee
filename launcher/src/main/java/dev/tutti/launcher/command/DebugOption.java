package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.Debugging;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of a rank to debug. */
final class DebugOption {
    @Option(
            names = "--debug-rank",
            paramLabel = "RANK",
            description = "Have this rank wait for a debugger, and print its port.")
    private @Nullable Integer rank;

    List<String> jvmOptions() {
        return rank == null ? List.of() : Debugging.jvmOptions(rank);
    }

    /** Refuses a rank that a job of so many does not have. */
    void check(int ranks) {
        if (rank != null && (rank < 0 || rank >= ranks)) {
            throw new UsageException("--debug-rank " + rank + ": the job's ranks are 0 to " + (ranks - 1) + ".");
        }
    }
}
