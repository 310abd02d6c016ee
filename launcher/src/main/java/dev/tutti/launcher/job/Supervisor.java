package dev.tutti.launcher.job;

import dev.tutti.launcher.output.JobOutput;
import dev.tutti.launcher.output.OutputFolder;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.signals.StopSignals;
import dev.tutti.launcher.signals.UserSignals;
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

    /** The status socket opens this late, so that it does not slow the ranks' start. */
    private static final Duration STATUS_DELAY = Duration.ofMillis(500);

    private static final int SIGINT_STATUS = 130;
    private static final int SIGPIPE_STATUS = 141;
    private static final int SIGTERM_STATUS = 143;

    /** ETIMEDOUT, as from mpirun. */
    private static final int TIMEOUT_STATUS = 110;

    private sealed interface Event {}

    private record Exited(RankExit exit) implements Event {}

    /** The job must stop, with this exit status and these last lines. */
    private record Stop(int status, String report, boolean timedOut) implements Event {
        Stop(int status, String report) {
            this(status, report, false);
        }

        /** Returns whether the launcher or a rank was asked to end. */
        boolean bySignal() {
            return status == SIGTERM_STATUS || status == SIGINT_STATUS;
        }
    }

    private final ProcessTree tree = new ProcessTree();
    private final JobFolder folder = JobFolder.create();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final FailureMessages failureMessages = new FailureMessages();

    /** Guarded by this, as are the next three. */
    private final List<Process> ranks = new ArrayList<>();

    private boolean stopped;
    private boolean cleanedUp;
    private @Nullable StatusSocket statusSocket;

    private volatile @Nullable Hosts hosts;
    private volatile boolean keepGoing;
    private GracePeriod grace = GracePeriod.DEFAULT;
    private @Nullable OutputFolder outputFolder;

    public Supervisor() throws IOException {
        // For a signal that comes before the job runs.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "stop-job"));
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

    public void grace(GracePeriod wanted) {
        grace = wanted;
    }

    /** Has each rank's output copied to a file in this folder. */
    public void copyOutputTo(OutputFolder wanted) {
        outputFolder = wanted;
    }

    /** Returns the launcher's exit status. */
    public int run(JobPlan plan, Hosts hosts) throws IOException, InterruptedException {
        this.hosts = hosts;
        // Like any filter, the job ends quietly when its reader has had enough, as head does.
        try (JobOutput output =
                        new JobOutput(plan.tagOutput(), outputFolder, () -> events.add(new Stop(SIGPIPE_STATUS, "")));
                StopSignals signals = StopSignals.handle(() -> events.add(new Stop(SIGTERM_STATUS, "")));
                UserSignals _ = UserSignals.handle(hosts::signal)) {
            Stop outcome;
            try {
                outcome = runRanks(plan, hosts, signals, output);
                output.drain();
                output.report(signals.received() && outcome.bySignal() ? "" : outcome.report());
                output.report(signals.received() ? "tutti: interrupted; the job was stopped\n" : "");
            } finally {
                grace.flush(output, signals);
            }
            if (outcome.status() == 0 && events.contains(new Stop(SIGPIPE_STATUS, ""))) {
                return signals.statusOr(SIGPIPE_STATUS);
            }
            return signals.statusOr(outcome.status() == 0 && output.hasFailed() ? 1 : outcome.status());
        }
    }

    private Stop runRanks(JobPlan plan, Hosts hosts, StopSignals signals, JobOutput output)
            throws IOException, InterruptedException {
        try (CoordinatorServer server =
                CoordinatorServer.onFreePort(plan.ranks(), hosts.areLocal(), plan.ports(), Secret.generate())) {
            server.onExpulsion((rank, description) -> events.add(new Exited(RankExit.expelled(rank, description))));
            tree.awaitSubreaper();
            for (int rank = 0; rank < plan.ranks() && !signals.received() && (keepGoing || !hasFailure()); rank++) {
                start(rank, hosts, server, output);
            }
            Stop outcome = watch(plan, server);
            List<Process> started = startNoMore();
            if (outcome.timedOut() || signals.wasCtrlC()) {
                output.report(StatusReports.last(server, signals::repeated));
            }
            folder.release();
            // The coordinator still runs, since shutdown hooks may make collective calls.
            grace.endRanks(started, hosts, outcome.timedOut() || outcome.bySignal(), signals, output);
            return outcome;
        } finally {
            output.ranksEnded();
            close();
        }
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

    /** Runs on a thread of the rank's own. */
    private void onExit(RankExit exit, CoordinatorServer server, JobOutput output) throws InterruptedException {
        if (exit.thrown() != null) {
            output.appendToFile(exit.rank(), exit.thrown().stackTrace());
        }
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

    private synchronized List<Process> startNoMore() {
        stopped = true;
        return List.copyOf(ranks);
    }

    /** Kills what is left of the job, and removes its files. */
    @Override
    public synchronized void close() {
        stopped = true;
        if (!cleanedUp) {
            cleanedUp = true;
            try {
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
    }
}
