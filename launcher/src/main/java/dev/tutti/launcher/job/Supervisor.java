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
    /**
     * How long a failed job is kept for the exit of a rank that closed its job earlier and still runs. Nothing but that
     * exit tells whether an exception made it close, and otherwise it may run on for any time.
     */
    private static final Duration RUNNING_RANK_LIMIT = Duration.ofSeconds(1);

    /** The same for a rank that has died. Its exit is sure to be reported, unless its host was lost with it. */
    private static final Duration DEAD_RANK_LIMIT = Duration.ofSeconds(10);

    /** How long, after a signal, the last output may take. Its reader may have stopped. */
    private static final Duration OUTPUT_DRAIN_LIMIT = Duration.ofMillis(500);

    /** The status socket opens this late, so that it does not slow the ranks' start. */
    private static final Duration STATUS_DELAY = Duration.ofMillis(500);

    private static final int SIGPIPE_STATUS = 141;

    /** ETIMEDOUT, as from mpirun. */
    private static final int TIMEOUT_STATUS = 110;

    private sealed interface Event {}

    private record Exited(RankExit exit) implements Event {}

    /** The job must stop, with this exit status and these last lines. */
    private record Stop(int status, String report, boolean timedOut) implements Event {
        Stop(int status, String report) {
            this(status, report, false);
        }
    }

    private final ProcessTree tree = new ProcessTree();
    private final JobFolder folder = JobFolder.create();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final FailureMessages failureMessages = new FailureMessages();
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
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "stop-job"));
    }

    public JobFolder folder() {
        return folder;
    }

    /** Fails the job if it has not ended so long from now. */
    public void stopAfter(Duration limit) {
        String report = "tutti: the job was stopped at its --timeout of " + limit.toSeconds() + " s\n";
        CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> events.add(new Stop(TIMEOUT_STATUS, report, true)));
    }

    /** Says whether the job goes on when a rank fails. */
    public void keepGoing(boolean wanted) {
        keepGoing = wanted;
    }

    /** Returns the launcher's exit status. */
    public int run(JobPlan plan, Hosts hosts) throws IOException, InterruptedException {
        JobOutput output = new JobOutput(plan.tagOutput(), this::onBrokenOutput);
        this.hosts = hosts;
        Stop outcome;
        String report;
        try (CoordinatorServer server =
                CoordinatorServer.onFreePort(plan.ranks(), hosts.areLocal(), plan.ports(), Secret.generate())) {
            rendezvous = server;
            server.onExpulsion((rank, description) -> events.add(new Exited(RankExit.expelled(rank, description))));
            tree.awaitSubreaper();
            for (int rank = 0; rank < plan.ranks() && (keepGoing || !hasFailure()); rank++) {
                start(rank, hosts, server, output);
            }
            outcome = watch(plan, server);
            report = stop(outcome.timedOut());
        }
        output.drain();
        if (outcome.status() == 0 && events.poll() instanceof Stop late) {
            outcome = late;
        }
        output.report(report + outcome.report());
        return outcome.status();
    }

    @Override
    public void close() {
        var _ = stop(false);
        closed.countDown();
    }

    private boolean hasFailure() {
        return events.stream().anyMatch(event -> !(event instanceof Exited(RankExit exit)) || exit.failed());
    }

    private synchronized void start(int rank, Hosts hosts, CoordinatorServer server, JobOutput output)
            throws IOException {
        if (stopped) {
            return;
        }
        Process process = hosts.start(rank, server.environment(rank));
        ranks.add(process);
        output.attach(rank, process);
        Thread.ofPlatform().daemon().name("exit-" + rank).start(() -> {
            try {
                int status = process.waitFor();
                FailureReport thrown = status == 0 ? null : hosts.failure(rank).orElse(null);
                RankExit exit =
                        new RankExit(rank, status, thrown, hosts.loss(rank).orElse(null));
                onExit(exit, server, output);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Runs on a thread of the rank's own, since a report may have to wait for the reader of the output. */
    private void onExit(RankExit exit, CoordinatorServer server, JobOutput output) throws InterruptedException {
        if (!keepGoing) {
            events.add(new Exited(exit));
        }
        if (exit.failed() && !exit.wasLost()) {
            server.failed(exit.rank(), exit.shortDescription());
        } else {
            server.exited(exit.rank(), "exited with status " + exit.status());
        }
        if (keepGoing) {
            output.report(failureMessages.of(exit));
            events.add(new Exited(exit));
        }
    }

    private Stop watch(JobPlan plan, CoordinatorServer server) throws InterruptedException {
        List<RankExit> exits = new ArrayList<>();
        long statusDue = System.nanoTime() + STATUS_DELAY.toNanos();
        boolean serving = false;
        while (exits.size() < plan.ranks()) {
            Event event = serving ? events.take() : events.poll(statusDue - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (event == null) {
                serving = true;
                serveStatus(plan, server);
                continue;
            }
            switch (event) {
                case Stop outcome -> {
                    return outcome;
                }
                case Exited(RankExit exit) -> exit.addTo(exits);
            }
            if (!keepGoing && exits.getLast().failed()) {
                return awaitRootCause(exits, plan.ranks(), server);
            }
        }
        JobOutcome outcome = JobOutcome.of(exits, server.departures());
        return new Stop(outcome.status(), outcome.report());
    }

    private Stop awaitRootCause(List<RankExit> exits, int size, CoordinatorServer server) throws InterruptedException {
        long start = System.nanoTime();
        RootCause rootCause = RootCause.of(exits, server.departures());
        while (!rootCause.certain(size)
                && events.poll(start + limit(rootCause, server).toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS)
                        instanceof Exited(RankExit exit)) {
            exit.addTo(exits);
            rootCause = RootCause.of(exits, server.departures());
        }
        return new Stop(
                rootCause.cause().status(),
                rootCause.report()
                        + Objects.requireNonNull(hosts)
                                .describeHost(rootCause.cause().rank()));
    }

    private static Duration limit(RootCause rootCause, CoordinatorServer server) {
        return rootCause.suspects().stream().anyMatch(server::hasDied) ? DEAD_RANK_LIMIT : RUNNING_RANK_LIMIT;
    }

    private synchronized void serveStatus(JobPlan plan, CoordinatorServer server) {
        if (!stopped) {
            statusSocket = StatusReports.serve(server, plan, folder).orElse(null);
        }
    }

    /** Stops the ranks, once. Returns the report of what they were doing, if the first call asked for one. */
    private synchronized String stop(boolean withReport) {
        if (!stopped) {
            stopped = true;
            try {
                if (withReport && rendezvous != null) {
                    lastReport = StatusReports.last(rendezvous);
                    folder.release();
                }
                if (hosts != null) {
                    hosts.stopRanks();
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
    private void onBrokenOutput(IOException cause, boolean readerLeft) {
        events.add(
                readerLeft
                        ? new Stop(SIGPIPE_STATUS, "")
                        : new Stop(1, "tutti: cannot write the job's output: " + cause.getMessage() + "\n"));
    }

    /** The JVM is already exiting, with 128 plus the signal's number as its status. */
    private void onSignal() {
        // With the lock, so that the main thread cannot stop the job before the report is made.
        synchronized (this) {
            events.add(new Stop(1, "tutti: interrupted; the job was stopped\n"));
            var _ = stop(CtrlC.count() > 0);
        }
        try {
            var _ = closed.await(OUTPUT_DRAIN_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
