package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.status.socket.StatusSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Gives the report of what a job's ranks are doing: to {@code tutti status}, and once more before the job is stopped. */
final class StatusReports {
    /** A little longer than the coordinator waits for ranks that do not answer. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private static final String REMOVE_AT_EXIT = "trap '' HUP INT USR1 USR2; read -r _; rm -f \"$1/$2\"; rmdir \"$1\"";

    private StatusReports() {}

    /** Starts to answer {@code tutti status}, if it can. */
    static Optional<StatusSocket> serve(CoordinatorServer server, JobPlan plan, JobFolder folder) {
        String id = Long.toString(ProcessHandle.current().pid());
        Optional<StatusSocket> socket = StatusSocket.open(
                folder::status,
                id,
                plan.programs() + " on " + plan.ranks() + (plan.ranks() == 1 ? " rank" : " ranks"),
                server::jobId,
                server::status);
        if (socket.isPresent() && !Files.exists(folder.path())) {
            removeAtExit(folder.status(), id);
        }
        return socket;
    }

    /** Has a shell remove the socket once the launcher has gone, as no rank on this host would if that is killed. */
    private static void removeAtExit(Path folder, String socket) {
        try {
            new ProcessBuilder("/bin/sh", "-c", REMOVE_AT_EXIT, "tutti", folder.toString(), socket).start();
        } catch (IOException _) {
            // The next job or tutti status removes it.
        }
    }

    /** Returns lines for standard error, or nothing if the report takes too long or is cancelled. */
    static String last(CoordinatorServer server, BooleanSupplier cancelled) throws InterruptedException {
        AtomicReference<String> text = new AtomicReference<>("");
        Thread asking = Thread.ofPlatform()
                .daemon()
                .name("final-status")
                .start(() -> text.set("tutti: what the ranks were doing:\n" + server.status() + "\n"));
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (asking.isAlive() && !cancelled.getAsBoolean() && System.nanoTime() - deadline < 0) {
            asking.join(10);
        }
        return text.get();
    }
}
