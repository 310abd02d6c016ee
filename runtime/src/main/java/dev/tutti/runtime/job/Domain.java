package dev.tutti.runtime.job;

import dev.tutti.Communicator;
import dev.tutti.JobStatus;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.JobListener;
import dev.tutti.runtime.communicator.Communicators;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.messaging.BufferedSends;
import dev.tutti.runtime.messaging.MessageInspector;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.metrics.RankMetrics;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.IdleStrategy;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.registry.CommunicatorInspector;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.runtime.status.OtherDomains;
import dev.tutti.runtime.status.StallWatch;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This rank's part in a domain: a fixed set of ranks with a coordinator, transports and a progress engine of their own.
 * A job begins as one domain, and each call that joins more processes makes another.
 */
final class Domain implements JobListener, Runnable {
    /** How long a close waits for a peer that takes nothing more. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

    private static final Duration FAILED_DRAIN_LIMIT = Duration.ofMillis(100);
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    private final RankJob job;
    private final BootstrapClient bootstrap;
    private final Configuration configuration;
    private final int number;
    private final WaitTimeout timeout;
    private final Selector selector;
    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final TransportSetup transports;
    private final RankMetrics.Traffic traffic;
    private final Runnable tick;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable RankMetrics metrics;
    private @Nullable Communicators communicators;
    private @Nullable Communicator world;
    private @Nullable Communicator self;
    private volatile boolean joined;
    private volatile boolean aborted;

    /** Guards the two fields below. */
    private final Object watchLock = new Object();

    private @Nullable StallWatch watch;
    private boolean watchStopped;

    private Domain(RankJob job, BootstrapClient bootstrap, RankNumbers numbers, Selector selector) {
        this.job = job;
        this.bootstrap = bootstrap;
        this.selector = selector;
        configuration = job.configuration;
        number = numbers.number(bootstrap.rank());
        timeout = RankSettings.waitTimeout(number, configuration);
        engine = new ProgressEngine(selector, timeout);
        messages = new MessageLayer(
                engine, bootstrap.rank(), bootstrap.size(), bootstrap::reportUnreachable, this::aborted);
        messages.renumber(numbers);
        tick = messages::tick;
        transports = new TransportSetup(bootstrap, configuration, timeout);
        traffic = new RankMetrics.Traffic(bootstrap.rank(), engine.counters, messages.bytesSent(), transports.chosen());
    }

    /** Joins; on a failure the other ranks are told, and everything is freed. */
    static Domain join(RankJob job, BootstrapClient bootstrap, RankNumbers numbers) {
        Domain domain;
        try {
            domain = new Domain(job, bootstrap, numbers, Selector.open());
        } catch (IOException e) {
            bootstrap.fail("could not join: " + e);
            throw new TuttiException("Cannot open a selector: " + e.getMessage(), e);
        }
        try {
            domain.connect();
            return domain;
        } catch (Throwable e) {
            TuttiException cause = Failures.of(e, "Cannot join the job");
            domain.end("could not join: " + cause.getMessage(), DRAIN_LIMIT);
            throw cause;
        }
    }

    /** Begins to watch for hangs. The watch of a rank's first domain also looks after the rank's metrics. */
    void beginWatch(@Nullable RankMetrics ofRank) {
        metrics = ofRank;
        joined = true;
        engine.progressThread().startWatchLater(this);
    }

    String id() {
        return transports.layout().jobId();
    }

    int size() {
        return bootstrap.size();
    }

    RankMetrics.Traffic traffic() {
        return traffic;
    }

    /** Returns the communicator of all its ranks. */
    Communicator world() {
        return Objects.requireNonNull(world);
    }

    Communicator self() {
        engine.enter();
        try {
            if (self == null) {
                engine.checkRunning();
                self = Objects.requireNonNull(communicators).self(bootstrap.rank(), configuration);
            }
            return self;
        } finally {
            engine.exit();
        }
    }

    /** Has an action run, with the engine's lock held, when its last communicator or window is closed. */
    void whenUnused(Runnable action) {
        Objects.requireNonNull(communicators).whenUnused(action);
    }

    /** Returns whether its progress thread runs, and has no future to complete. */
    private boolean isQuiet() {
        return !closed.get() && !engine.progressThread().hasFutures();
    }

    /** Waits for the buffered sends, and throws if one has failed, or if {@code mustRun} and the domain has ended. */
    void flush(boolean mustRun) {
        engine.enter();
        try {
            if (mustRun) {
                engine.checkRunning();
            }
            Objects.requireNonNull(communicators).buffered().flush();
        } finally {
            engine.exit();
        }
    }

    /** Waits for the buffered sends, with no timeout, and returns the failure of one. */
    @Nullable
    TuttiException awaitBufferedSends() {
        engine.enter();
        try {
            BufferedSends buffered = Objects.requireNonNull(communicators).buffered();
            engine.awaitUninterruptibly(buffered, NO_LIMIT);
            return buffered.takeFailure();
        } finally {
            engine.exit();
        }
    }

    /** Leaves in good order, or else as a failed rank; {@code failure} continues the sentence "Rank 3 ...". */
    void end(@Nullable String failure) {
        end(failure, failure == null ? drainLimit() : FAILED_DRAIN_LIMIT);
    }

    /** A job that lets ranks pause for long, as under a debugger, must not drop its last messages to them sooner. */
    private Duration drainLimit() {
        long pause = RankSettings.heartbeats(configuration).limit() / 3;
        return pause > DRAIN_LIMIT.toMillis() ? Duration.ofMillis(pause) : DRAIN_LIMIT;
    }

    JobStatus status() {
        StallWatch started = watch();
        if (started == null) {
            throw new TuttiException("Rank " + number + " has closed its job.");
        }
        return started.status();
    }

    /** Starts the watch for hangs. It is no lambda, since linking one would slow every join. */
    @Override
    public void run() {
        var _ = watch();
    }

    @Override
    public void fromMonitor(byte[] message) {
        if (joined) {
            StallWatch started = watch();
            if (started != null) {
                started.receive(message);
            }
        } else {
            byte[] reply = StallWatch.replyWhileJoining(message, bootstrap.size());
            if (reply != null) {
                bootstrap.toMonitor(reply);
            }
        }
    }

    @Override
    public void left(int rank, long frames) {
        engine.post(() -> messages.left(rank, frames));
    }

    @Override
    public void failed(int rank, String how) {
        engine.post(() -> messages.failed(rank, how));
    }

    @Override
    public void checkProgress(Runnable confirm) {
        engine.post(confirm);
    }

    @Override
    public void tick() {
        engine.post(tick);
    }

    @Override
    public void aborted(TuttiException cause) {
        aborted = true;
        engine.post(() -> {
            engine.shutDown(cause);
            if (communicators != null) {
                communicators.abort(cause);
            }
            messages.abandon(cause);
        });
    }

    private void connect() {
        bootstrap.listen(this);
        TransportMap fabric = transports.connect(messages, selector);
        List<String> hosts = fabric.hosts();
        boolean crowded = Collections.frequency(hosts, hosts.get(bootstrap.rank()))
                > Math.max(job.hostCores, transports.layout().boundCores());
        Parameters parameters = configuration.parameters(JobParameters.PREFIX);
        engine.enter();
        try {
            messages.limitBacklog(backlogLimit(parameters));
            messages.watchLinks(fabric.networkPeers(bootstrap.rank()), RankSettings.heartbeats(configuration));
            engine.start(
                    messages,
                    new IdleStrategy(
                            crowded ? 0 : parameters.get(JobParameters.SPIN).toNanos(),
                            parameters.get(JobParameters.YIELD).toNanos()));
            communicators = new Communicators(
                    job, engine, messages, fabric, id(), transports.layout().local());
            world = communicators.world(bootstrap.rank(), configuration, mine -> bootstrap.allgather(mine, timeout));
        } finally {
            engine.exit();
        }
    }

    private long backlogLimit(Parameters parameters) {
        long given = parameters.get(JobParameters.BACKLOG_LIMIT);
        return given > 0 ? given : Runtime.getRuntime().maxMemory() / 4 / job.ranksInProcess;
    }

    /** Returns the watch, which it starts if need be; or null once the rank has left. */
    private @Nullable StallWatch watch() {
        synchronized (watchLock) {
            if (watch == null && !watchStopped) {
                MessageInspector inventory = new MessageInspector(messages, bootstrap.size());
                StallWatch made = new StallWatch(
                        engine,
                        inventory,
                        new CommunicatorInspector(
                                Objects.requireNonNull(communicators).registry(), inventory),
                        bootstrap.rank(),
                        bootstrap.size(),
                        configuration.parameters(JobParameters.PREFIX).get(JobParameters.FAIL_DEADLOCKS),
                        bootstrap::toMonitor,
                        new Others(),
                        this::tickMetrics);
                made.start();
                watch = made;
            }
            return watch;
        }
    }

    private void stopWatch() {
        StallWatch started;
        synchronized (watchLock) {
            started = watch;
            watch = null;
            watchStopped = true;
        }
        if (started != null) {
            started.stop();
            if (metrics != null) {
                metrics.close();
            }
        }
    }

    private void tickMetrics() {
        if (metrics != null) {
            metrics.tick();
        }
    }

    private void leave(long[] framesSent) {
        FinalLogs logs = aborted
                ? new FinalLogs(FinalLogs.UNKNOWN, List.of())
                : Objects.requireNonNull(communicators).registry().finalLogs();
        Optional<TuttiException> difference = bootstrap.leave(framesSent, logs);
        if (difference.isPresent()) {
            throw difference.get();
        }
    }

    private void end(@Nullable String failure, Duration drainLimit) {
        if (closed.getAndSet(true)) {
            return;
        }
        long[] framesSent = stopTraffic(drainLimit);
        try {
            engine.progressThread().join();
            stopWatch();
            try {
                if (failure == null) {
                    leave(framesSent);
                } else {
                    bootstrap.fail(failure);
                }
            } finally {
                transports.close();
                selector.close();
            }
        } catch (IOException e) {
            throw new TuttiException("Cannot close the selector: " + e.getMessage(), e);
        }
    }

    private long[] stopTraffic(Duration drainLimit) {
        // To the ranks whose collectives this cuts short, it is the loss of this one.
        TuttiException cause = new RankFailedException(number, "Rank " + number + " has closed its job.");
        engine.enter();
        try {
            if (communicators != null) {
                // First the program's last writes and sends, and then the messages that closing its communicators
                // sends.
                communicators.registry().prepareToLeave(drainLimit);
                engine.awaitUninterruptibly(messages.drained(), drainLimit);
                engine.shutDown(cause);
                communicators.close(cause);
                engine.awaitUninterruptibly(communicators.buffered(), drainLimit);
                communicators.closeCompanions(world == null || drainLimit.compareTo(DRAIN_LIMIT) < 0);
                engine.awaitUninterruptibly(messages.drained(), drainLimit);
            }
            long[] framesSent = messages.stop(cause);
            engine.releaseWaitingThreads();
            return framesSent;
        } finally {
            engine.exit();
        }
    }

    private final class Others implements OtherDomains {
        @Override
        public int quiet() {
            return (int) job.ranksOfProcess().stream()
                    .flatMap(rank -> rank.domainsBesides(Domain.this).stream())
                    .filter(domain -> !domain.id().equals(id()) && domain.isQuiet())
                    .count();
        }

        @Override
        public List<StallWatch> watches() {
            return job.domainsBesides(Domain.this).stream()
                    .flatMap(domain -> Stream.ofNullable(domain.watch()))
                    .toList();
        }
    }
}
