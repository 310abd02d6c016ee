package dev.tutti.runtime.job;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.JobMetrics;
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
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.messaging.MessageInspector;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.metrics.RankMetrics;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.IdleStrategy;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.registry.CommunicatorInspector;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.runtime.status.StallWatch;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank, from joining its job to leaving it. */
final class RankJob implements Job, JobListener, Runnable {
    /** How long a close waits for a peer that takes nothing more. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

    private final BootstrapClient bootstrap;
    private final Configuration configuration;
    private final Runnable afterClose;
    private final Selector selector;
    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final TransportSetup transports;
    private final Runnable tick;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable RankMetrics metrics;
    private @Nullable Communicators communicators;
    private @Nullable Communicator world;
    private @Nullable Communicator self;
    private volatile boolean joined;
    private volatile boolean aborted;

    /** Guards the two fields below. The program may lock the job itself. */
    private final Object watchLock = new Object();

    private @Nullable StallWatch watch;
    private boolean watchStopped;

    private RankJob(BootstrapClient bootstrap, Configuration configuration, Selector selector, Runnable afterClose) {
        this.bootstrap = bootstrap;
        this.configuration = configuration;
        this.selector = selector;
        this.afterClose = afterClose;
        WaitTimeout timeout = timeout(bootstrap.rank(), configuration);
        engine = new ProgressEngine(selector, timeout);
        messages = new MessageLayer(
                engine, bootstrap.rank(), bootstrap.size(), bootstrap::reportUnreachable, this::aborted);
        tick = messages::tick;
        transports = new TransportSetup(bootstrap, configuration, timeout);
    }

    /** Joins; on a failure the other ranks are told, and everything is freed. */
    static RankJob join(BootstrapClient bootstrap, Configuration configuration, int hostCores, Runnable afterClose) {
        RankJob job;
        try {
            job = new RankJob(bootstrap, configuration, Selector.open(), afterClose);
        } catch (IOException e) {
            bootstrap.fail("could not join: " + e);
            throw new TuttiException("Cannot open a selector: " + e.getMessage(), e);
        }
        try {
            job.connect(hostCores);
            job.joined = true;
            job.engine.progressThread().startWatchLater(job);
            return job;
        } catch (Throwable e) {
            TuttiException cause = Failures.of(e, "Cannot join the job");
            job.end(_ -> bootstrap.fail("could not join: " + cause.getMessage()));
            throw cause;
        }
    }

    static WaitTimeout timeout(int rank, Configuration configuration) {
        Parameters parameters = configuration.parameters(JobParameters.PREFIX);
        return new WaitTimeout(rank, parameters.get(JobParameters.TIMEOUT), parameters.get(JobParameters.WARN_AFTER));
    }

    static HeartbeatTimeouts heartbeatTimeouts(Configuration configuration) {
        return new HeartbeatTimeouts(configuration
                .parameters(JobParameters.PREFIX)
                .get(JobParameters.SILENCE_LIMIT)
                .toMillis());
    }

    @Override
    public String id() {
        return transports.jobId();
    }

    @Override
    public JobMetrics metrics() {
        return Objects.requireNonNull(metrics).read();
    }

    @Override
    public Communicator world() {
        return Objects.requireNonNull(world);
    }

    @Override
    public Communicator self() {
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

    @Override
    public boolean isNewcomer() {
        return false;
    }

    @Override
    public java.util.Optional<dev.tutti.Intercommunicator> parent() {
        return Optional.empty();
    }

    @Override
    public dev.tutti.Port openPort() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void flush() {
        engine.enter();
        try {
            engine.checkRunning();
            Objects.requireNonNull(communicators).buffered().flush();
        } finally {
            engine.exit();
        }
    }

    @Override
    public void abort(String reason) {
        end(_ -> bootstrap.fail("aborted the job: " + reason), Duration.ofMillis(100));
    }

    @Override
    public void close() {
        end(this::leave);
    }

    @Override
    public JobStatus status() {
        StallWatch started = watch();
        if (started == null) {
            throw new TuttiException("Rank " + bootstrap.rank() + " has closed its job.");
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

    private void connect(int hostCores) {
        bootstrap.listen(this);
        TransportMap fabric = transports.connect(messages, selector);
        metrics = new RankMetrics(id(), bootstrap.rank(), engine.counters, messages.bytesSent(), transports.chosen());
        List<String> hosts = fabric.hosts();
        boolean crowded = Collections.frequency(hosts, hosts.get(bootstrap.rank()))
                > Math.max(hostCores, transports.boundCores());
        Parameters parameters = configuration.parameters(JobParameters.PREFIX);
        engine.enter();
        try {
            messages.limitBacklog(backlogLimit(parameters));
            messages.watchLinks(fabric.networkPeers(bootstrap.rank()), heartbeatTimeouts(configuration));
            engine.start(
                    messages,
                    new IdleStrategy(
                            crowded ? 0 : parameters.get(JobParameters.SPIN).toNanos(),
                            parameters.get(JobParameters.YIELD).toNanos()));
            WaitTimeout timeout = timeout(bootstrap.rank(), configuration);
            communicators = new Communicators(this, engine, messages, fabric);
            world = communicators.world(bootstrap.rank(), configuration, mine -> bootstrap.allgather(mine, timeout));
        } finally {
            engine.exit();
        }
    }

    private long backlogLimit(Parameters parameters) {
        long given = parameters.get(JobParameters.BACKLOG_LIMIT);
        return given > 0 ? given : Runtime.getRuntime().maxMemory() / 4 / bootstrap.ranksInProcess();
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
                        Objects.requireNonNull(metrics)::tick);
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
            Objects.requireNonNull(metrics).close();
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

    private void end(Consumer<long[]> tellCoordinator) {
        end(tellCoordinator, DRAIN_LIMIT);
    }

    private void end(Consumer<long[]> tellCoordinator, Duration drainLimit) {
        if (closed.getAndSet(true)) {
            return;
        }
        long[] framesSent = stopTraffic(drainLimit);
        try {
            engine.progressThread().join();
            stopWatch();
            try {
                tellCoordinator.accept(framesSent);
            } finally {
                transports.close();
                selector.close();
            }
        } catch (IOException e) {
            throw new TuttiException("Cannot close the selector: " + e.getMessage(), e);
        } finally {
            afterClose.run();
        }
    }

    private long[] stopTraffic(Duration drainLimit) {
        // To the ranks whose collectives this cuts short, it is the loss of this one.
        TuttiException cause =
                new RankFailedException(bootstrap.rank(), "Rank " + bootstrap.rank() + " has closed its job.");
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
}
