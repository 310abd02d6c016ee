package dev.tutti.launcher.job;

import dev.tutti.launcher.output.JobOutput;
import dev.tutti.launcher.rank.CtrlC;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.status.socket.StatusSocket;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one job to its end, and leaves nothing of it behind, however it ends. */
public final class Supervisor implements AutoCloseable {
    /** How long ranks that may have failed first get to say so. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** How long, after a signal, the last output may take. Its reader may have stopped. */
    private static final Duration LAST_WORDS = Duration.ofMillis(500);

    /** Until then, the cores are for the ranks' start, and a job that ends sooner needs no socket. */
    private static final Duration STATUS_DELAY = Duration.ofMillis(500);

    private static final int SIGPIPE_STATUS = 141;

    /** ETIMEDOUT, as from mpirun. */
    private static final int TIMEOUT_STATUS = 110;

    private sealed interface Event {}

    private record Ended(RankExit ending) implements Event {}

    private record Verdict(int status, String report, boolean timedOut) implements Event {
        Verdict(int status, String report) {
            this(status, report, false);
        }
    }

    private final ProcessTree tree = new ProcessTree();
    private final JobFolder folder = JobFolder.create();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final FailureMessages announcements = new FailureMessages();
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Guarded by this, as are the next three. */
    private final List<Process> ranks = new ArrayList<>();

    private boolean stopped;
    private String lastReport = "";
    private @Nullable StatusSocket statusSocket;

    private volatile @Nullable Hosts hosts;
    private volatile @Nullable CoordinatorServer rendezvous;
    private volatile boolean keepGoing;

    public Supervisor() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal));
    }

    public JobFolder folder() {
        return folder;
    }

    /** Fails the job if it has not ended so long from now. */
    public void stopAfter(Duration limit) {
        String report = "tutti: the job was stopped at its --timeout of " + limit.toSeconds() + " s\n";
        CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> events.add(new Verdict(TIMEOUT_STATUS, report, true)));
    }

    /** Says whether the job goes on when a rank fails. */
    public void keepGoing(boolean wanted) {
        keepGoing = wanted;
    }

    /** Returns the launcher's exit status. */
    public int run(JobPlan plan, Hosts hosts) throws IOException, InterruptedException {
        JobOutput console = new JobOutput(plan.tagOutput(), this::onBrokenOutput);
        this.hosts = hosts;
        Verdict verdict;
        String report;
        try (CoordinatorServer server = CoordinatorServer.onFreePort(plan.ranks(), hosts.areLocal(), Secret.generate())) {
            rendezvous = server;
            server.onExpulsion((rank, how) -> events.add(new Ended(RankExit.expelled(rank, how))));
            tree.awaitAdoption();
            for (int rank = 0; rank < plan.ranks() && (keepGoing || !hasBadNews()); rank++) {
                start(rank, hosts, server, console);
            }
            verdict = watch(plan, server);
            report = stop(verdict.timedOut());
        }
        console.drain();
        if (verdict.status() == 0 && events.poll() instanceof Verdict late) {
            verdict = late;
        }
        console.report(report + verdict.report());
        return verdict.status();
    }

    @Override
    public void close() {
        var _ = stop(false);
        closed.countDown();
    }

    private boolean hasBadNews() {
        return events.stream().anyMatch(event -> !(event instanceof Ended(RankExit ending)) || ending.failed());
    }

    private synchronized void start(int rank, Hosts hosts, CoordinatorServer server, JobOutput console)
            throws IOException {
        if (stopped) {
            return;
        }
        Process process = hosts.start(rank, server.environment(rank));
        ranks.add(process);
        console.attach(rank, process);
        Thread.ofPlatform().daemon().name("exit-" + rank).start(() -> {
            try {
                int status = process.waitFor();
                FailureReport thrown = status == 0 ? null : hosts.failure(rank).orElse(null);
                RankExit ending =
                        new RankExit(rank, status, thrown, hosts.loss(rank).orElse(null));
                onExit(ending, server, console);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Runs on a thread of the rank's own, since a report may have to wait for the reader of the output. */
    private void onExit(RankExit ending, CoordinatorServer server, JobOutput console) throws InterruptedException {
        if (!keepGoing) {
            events.add(new Ended(ending));
        }
        if (ending.failed() && !ending.wasLost()) {
            server.failed(ending.rank(), ending.briefly());
        } else {
            server.exited(ending.rank(), "exited with status " + ending.status());
        }
        if (keepGoing) {
            console.report(announcements.of(ending));
            events.add(new Ended(ending));
        }
    }

    private Verdict watch(JobPlan plan, CoordinatorServer server) throws InterruptedException {
        List<RankExit> endings = new ArrayList<>();
        long statusDue = System.nanoTime() + STATUS_DELAY.toNanos();
        boolean serving = false;
        while (endings.size() < plan.ranks()) {
            Event event = serving ? events.take() : events.poll(statusDue - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (event == null) {
                serving = true;
                serveStatus(plan, server);
                continue;
            }
            switch (event) {
                case Verdict verdict -> {
                    return verdict;
                }
                case Ended(RankExit ending) -> ending.addTo(endings);
            }
            if (!keepGoing && endings.getLast().failed()) {
                return investigate(endings, server);
            }
        }
        JobOutcome outcome = JobOutcome.of(endings, server.departures());
        return new Verdict(outcome.status(), outcome.report());
    }

    private Verdict investigate(List<RankExit> endings, CoordinatorServer server) throws InterruptedException {
        long deadline = System.nanoTime() + GRACE.toNanos();
        RootCause blame = RootCause.of(endings, server.departures());
        while (!blame.certain()
                && events.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS) instanceof Ended(RankExit ending)) {
            ending.addTo(endings);
            blame = RootCause.of(endings, server.departures());
        }
        return new Verdict(
                blame.cause().status(),
                blame.report()
                        + Objects.requireNonNull(hosts)
                                .whereabouts(blame.cause().rank()));
    }

    private synchronized void serveStatus(JobPlan plan, CoordinatorServer server) {
        if (!stopped) {
            statusSocket = StatusReports.serve(server, plan, folder).orElse(null);
        }
    }

    /** Returns what the ranks were doing, if the call that stopped them asked for that. */
    private synchronized String stop(boolean withReport) {
        if (!stopped) {
            stopped = true;
            try {
                if (withReport && rendezvous != null) {
                    lastReport = StatusReports.last(rendezvous);
                    folder.release();
                }
                if (hosts != null) {
                    hosts.dismiss();
                }
                tree.kill(ranks);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            if (statusSocket != null) {
                statusSocket.close();
            }
        }
        folder.delete();
        return lastReport;
    }

    /** Like any filter, the job ends quietly when its reader has had enough, as {@code head} does. */
    private void onBrokenOutput(IOException cause) {
        boolean readerLeft = Objects.toString(cause.getMessage()).contains("Broken pipe");
        events.add(
                readerLeft
                        ? new Verdict(SIGPIPE_STATUS, "")
                        : new Verdict(1, "tutti: cannot write the job's output: " + cause.getMessage() + "\n"));
    }

    /** The JVM is already exiting, with 128 plus the signal's number as its status. */
    private void onSignal() {
        // With the lock, so that the main thread cannot stop the job before the report is made.
        synchronized (this) {
            events.add(new Verdict(1, "tutti: interrupted; the job was stopped\n"));
            var _ = stop(CtrlC.count() > 0);
        }
        try {
            var _ = closed.await(LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
