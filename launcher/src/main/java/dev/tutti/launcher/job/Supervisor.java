package dev.tutti.launcher.job;

import dev.tutti.launcher.output.JobOutput;
import dev.tutti.launcher.output.OutputFolder;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.signals.StopSignals;
import dev.tutti.launcher.signals.UserSignals;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.Coordinators;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.status.socket.StatusSocket;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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

    /** So many ranks with consecutive numbers have come into the job. */
    private record Added(int first, int count) implements Event {}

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

    /** The processes that have not exited, by rank. They are added under this object's lock. */
    private final Map<Integer, Process> ranks = new ConcurrentHashMap<>();

    // Guarded by this.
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
        // The user's secret lets the ranks of two launches connect.
        String given = new Environment(System.getenv()).get(Environment.SECRET);
        String secret = given.isEmpty() ? Secret.generate() : given;
        try (CoordinatorServer server =
                        CoordinatorServer.onFreePort(plan.ranks(), hosts.areLocal(), plan.ports(), secret);
                Coordinators coordinators = new Coordinators(hosts.stayLocal(), plan.ports(), secret, plan.ranks())) {
            Processes processes = new Processes(plan, hosts, coordinators, output);
            coordinators.adopt(server, processes.newcomers);
            tree.awaitSubreaper();
            for (int rank = 0; rank < plan.ranks() && !signals.received() && (keepGoing || !hasFailure()); rank++) {
                var _ = processes.start(rank, server.environment(rank));
            }
            Stop outcome = watch(plan, server, coordinators);
            List<Process> started = startNoMore();
            if (outcome.timedOut() || signals.wasCtrlC()) {
                output.report(StatusReports.last(coordinators, signals::repeated));
            }
            folder.release();
            processes.newcomers.killOutsiders();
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

    private Stop watch(JobPlan plan, CoordinatorServer first, Coordinators coordinators) throws InterruptedException {
        RankTable table = new RankTable();
        table.add(0, plan.ranks());
        long statusDue = System.nanoTime() + STATUS_DELAY.toNanos();
        boolean serving = false;
        while (!table.running().isEmpty()) {
            Event event = serving ? events.take() : events.poll(statusDue - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (event == null) {
                serving = true;
                serveStatus(plan, first, coordinators);
            } else if (event instanceof Stop outcome) {
                return outcome;
            } else {
                note(event, table, coordinators);
                if (!keepGoing && table.hasLastExitFailed()) {
                    return awaitRootCause(table, coordinators);
                }
            }
        }
        JobOutcome outcome = JobOutcome.of(table.exits(), coordinators.departures());
        return new Stop(outcome.status(), outcome.report());
    }

    private void note(Event event, RankTable table, Coordinators coordinators) {
        if (event instanceof Added(int first, int count)) {
            table.add(first, count);
        } else if (event instanceof Exited(RankExit exit)) {
            table.end(keepGoing ? exit.withoutTrace() : exit);
            if (exit.expulsion() != null) {
                // It will not come to a domain that is being made, and its process may never end.
                coordinators.exited(exit.rank(), exit.shortDescription());
            }
        }
    }

    private Stop awaitRootCause(RankTable table, Coordinators coordinators) throws InterruptedException {
        long start = System.nanoTime();
        RootCause rootCause = RootCause.of(table.exits(), coordinators.departures());
        while (!rootCause.certain(table.running())) {
            boolean dead = rootCause.awaited(table.running()).stream().anyMatch(coordinators::hasDied);
            Duration limit = dead ? DEAD_RANK_LIMIT : RUNNING_RANK_LIMIT;
            Event event = events.poll(start + limit.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (event == null || event instanceof Stop) {
                break;
            }
            note(event, table, coordinators);
            rootCause = RootCause.of(table.exits(), coordinators.departures());
        }
        return new Stop(
                rootCause.cause().status(),
                rootCause.report()
                        + Objects.requireNonNull(hosts)
                                .describeHost(rootCause.cause().rank()));
    }

    private synchronized void serveStatus(JobPlan plan, CoordinatorServer first, Coordinators coordinators) {
        if (!stopped) {
            statusSocket =
                    StatusReports.serve(first, coordinators, plan, folder).orElse(null);
        }
    }

    private synchronized List<Process> startNoMore() {
        stopped = true;
        return List.copyOf(ranks.values());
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
                tree.kill(ranks.values());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            if (statusSocket != null) {
                statusSocket.close();
            }
        }
        folder.delete();
    }

    /** Starts the ranks' processes, and turns their exits into events. */
    private final class Processes implements Newcomers.Ranks {
        final Newcomers newcomers;
        private final Hosts hosts;
        private final Coordinators coordinators;
        private final JobOutput output;

        Processes(JobPlan plan, Hosts hosts, Coordinators coordinators, JobOutput output) {
            this.hosts = hosts;
            this.coordinators = coordinators;
            this.output = output;
            newcomers = new Newcomers(plan.resolver(), hosts, coordinators, this);
        }

        @Override
        public boolean start(int rank, Map<String, String> variables) throws IOException {
            synchronized (Supervisor.this) {
                if (!stopped) {
                    Process process = hosts.start(rank, variables);
                    ranks.put(rank, process);
                    output.attach(rank, process);
                    Thread.ofPlatform().daemon().name("exit-" + rank).start(() -> awaitExit(rank, process));
                }
                return !stopped;
            }
        }

        @Override
        public void kill(int rank) {
            Process process = ranks.get(rank);
            if (process != null) {
                hosts.kill(rank, process);
            }
        }

        @Override
        public void joined(int first, int count) {
            events.add(new Added(first, count));
        }

        @Override
        public void ended(RankExit exit) {
            if (keepGoing) {
                output.report(failureMessages.of(exit));
            }
            events.add(new Exited(exit));
        }

        @Override
        public void endedOutside(RankExit exit) {
            output.report(failureMessages.ofOutsider(exit));
        }

        private void awaitExit(int rank, Process process) {
            try {
                int status = process.waitFor();
                FailureReport thrown = status == 0 ? null : hosts.failure(rank).orElse(null);
                RankExit exit =
                        new RankExit(rank, status, thrown, hosts.loss(rank).orElse(null));
                if (thrown != null) {
                    output.appendToFile(rank, thrown.stackTrace());
                }
                ranks.remove(rank);
                hosts.release(rank);
                newcomers.exited(exit);
                if (exit.failed() && !exit.wasLost()) {
                    coordinators.failed(rank, exit.shortDescription());
                } else {
                    coordinators.exited(rank, exit.shortDescription());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
