package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.GracePeriod;
import dev.tutti.launcher.job.Supervisor;
import dev.tutti.launcher.output.OutputFolder;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say when and how a job is stopped, and where its output is kept. */
final class SupervisorOptions {
    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "SECONDS",
            description = "Stop the job, with status 110, if it runs for longer.")
    private int timeout;

    @Option(
            names = "--keep-going",
            description = "Let the other ranks run on when one fails, for a program that recovers.")
    private boolean keepGoing;

    @Option(
            names = "--grace",
            paramLabel = "SECONDS",
            description =
                    "How long shutdown hooks may run when the job is stopped (default: 10; after a failure, 0.3).")
    private @Nullable Double grace;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "Also write each rank's output to a file, as in DIR/rank-3.log.")
    private @Nullable Path outputFolder;

    void applyTo(Supervisor supervisor) {
        supervisor.keepGoing(keepGoing);
        if (timeout < 0) {
            throw new UsageException("--timeout " + timeout + ": give a number of seconds, or 0 for no limit.");
        } else if (timeout > 0) {
            supervisor.stopAfter(Duration.ofSeconds(timeout));
        }
        if (grace != null) {
            if (!Double.isFinite(grace) || grace < 0) {
                throw new UsageException("--grace " + grace + ": give a number of seconds, or 0 to kill at once.");
            }
            supervisor.grace(GracePeriod.of(Duration.ofMillis(Math.round(grace * 1000))));
        }
        if (outputFolder != null) {
            if (outputFolder.toString().isEmpty()) {
                throw new UsageException("--output-dir is empty. Name a folder, or . for the current one.");
            }
            supervisor.copyOutputTo(new OutputFolder(outputFolder));
        }
    }
}
