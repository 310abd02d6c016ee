package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.CtrlC;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.runtime.rendezvous.RendezvousServer;
import dev.tutti.runtime.rendezvous.StatusSocket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Gives the report of what a job's ranks are doing: to {@code tutti status}, and once more before the job is stopped. */
final class Reports {
    /** The server waits about a second for ranks that do not answer. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private static final Duration POLL = Duration.ofMillis(10);

    private Reports() {}

    /** Starts to answer {@code tutti status}, if it can. */
    static Optional<StatusSocket> serve(RendezvousServer server, JobPlan plan, JobFolder folder) {
        return StatusSocket.open(
                folder::status,
                Long.toString(ProcessHandle.current().pid()),
                plan.program().mainClass() + " on " + plan.ranks() + (plan.ranks() == 1 ? " rank" : " ranks"),
                server::status);
    }

    /** Returns lines for standard error, or nothing if the report takes too long or the user presses Ctrl-C again. */
    static String last(RendezvousServer server) throws InterruptedException {
        AtomicReference<String> text = new AtomicReference<>("");
        Thread asking = Thread.ofPlatform()
                .daemon()
                .name("report")
                .start(() -> text.set("tutti: what the ranks were doing:\n" + server.status() + "\n"));
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        boolean done = false;
        while (!done && CtrlC.count() < 2 && System.nanoTime() - deadline < 0) {
            done = asking.join(POLL);
        }
        return text.get();
    }
}
