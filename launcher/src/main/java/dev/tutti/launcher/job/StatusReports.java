package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.Coordinators;
import dev.tutti.runtime.status.socket.StatusSocket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Gives the report of what a job's ranks are doing: to {@code tutti status}, and once more before the job is stopped. */
final class StatusReports {
    /** A little longer than the coordinator waits for ranks that do not answer. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private StatusReports() {}

    /** Starts to answer {@code tutti status}, if it can. */
    static Optional<StatusSocket> serve(
            CoordinatorServer first, Coordinators coordinators, JobPlan plan, JobFolder folder) {
        return StatusSocket.open(
                folder::status,
                Long.toString(ProcessHandle.current().pid()),
                plan.programs() + " on " + plan.ranks() + (plan.ranks() == 1 ? " rank" : " ranks"),
                first::jobId,
                coordinators::status);
    }

    /** Returns lines for standard error, or nothing if the report takes too long or is cancelled. */
    static String last(Coordinators coordinators, BooleanSupplier cancelled) throws InterruptedException {
        AtomicReference<String> text = new AtomicReference<>("");
        Thread asking = Thread.ofPlatform()
                .daemon()
                .name("final-status")
                .start(() -> text.set("tutti: what the ranks were doing:\n" + coordinators.status() + "\n"));
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (asking.isAlive() && !cancelled.getAsBoolean() && System.nanoTime() - deadline < 0) {
            asking.join(10);
        }
        return text.get();
    }
}
