package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that {@code run} has so that a launch line for Open MPI's {@code mpirun} carries over. */
final class MpirunOptions {
    @Option(
            names = {"--timeout", "-timeout"},
            paramLabel = "SECONDS",
            description = "Stop the job, with status 110, if it runs for longer.")
    private int timeout;

    Optional<Duration> timeout() {
        if (timeout < 0) {
            throw new UsageException("--timeout " + timeout + ": give a number of seconds, or 0 for no limit.");
        }
        return timeout == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(timeout));
    }
}
