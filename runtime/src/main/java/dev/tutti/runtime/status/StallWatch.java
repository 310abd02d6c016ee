package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.MessageInspector;
import dev.tutti.runtime.progress.LongWaits;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.progress.Waiter;
import dev.tutti.runtime.status.StatusMessage.Answer;
import dev.tutti.runtime.status.StatusMessage.Deadlock;
import dev.tutti.runtime.status.StatusMessage.Disagreement;
import dev.tutti.runtime.status.StatusMessage.Question;
import dev.tutti.runtime.status.StatusMessage.Report;
import dev.tutti.runtime.status.StatusMessage.ReportWanted;
import dev.tutti.runtime.status.StatusMessage.SenderClosed;
import dev.tutti.runtime.status.StatusMessage.Stalled;
import dev.tutti.runtime.status.StatusMessage.Warning;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A rank's part in explaining a hang: a thread that tells the {@link JobMonitor} when a call stalls, answers its
 * questions and carries out its verdicts. It takes the engine's lock only for those two, so a job that moves is not
 * disturbed.
 */
public final class StallWatch implements Runnable {
    private static final long TICK_NANOS = 250_000_000;
    private static final int TICKS_TO_STALL = 4;
    private static final int TICKS_TO_REPEAT = 6;

    /** A report may have to wait for the one before it. */
    private static final long REPORT_MILLIS = 3 * SnapshotQuery.ANSWER_MILLIS;

    private static final long RESEND_MILLIS = 500;

    private static final long JVM = ThreadLocalRandom.current().nextLong();

    private final ProgressEngine engine;
    private final LongWaits waits;
    private final MessageInspector inventory;
    private final RankState state;
    private final int size;
    private final boolean failsDeadlocks;
    private final Consumer<byte[]> coordinator;
    private final OtherDomains otherDomains;
    private final Runnable onTick;
    private final Queue<byte[]> inbox = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean stopped;
    private int untilRepeat;

    private volatile boolean requestStalled;

    // Guarded by this.
    private long lastRequest;
    private @Nullable Report lastReport;

    public StallWatch(
            ProgressEngine engine,
            MessageInspector inventory,
            RankState state,
            int rank,
            int size,
            boolean failsDeadlocks,
            Consumer<byte[]> coordinator,
            OtherDomains otherDomains,
            Runnable onTick) {
        this.otherDomains = otherDomains;
        this.engine = engine;
        this.inventory = inventory;
        this.state = state;
        this.size = size;
        this.failsDeadlocks = failsDeadlocks;
        this.coordinator = coordinator;
        this.onTick = onTick;
        waits = engine.longWaits(() -> status().toString());
        thread = Thread.ofPlatform().daemon().name("tutti-status-" + rank).unstarted(this);
    }

    /** Returns what a rank that is still joining replies to the monitor's message, if anything. */
    public static byte @Nullable [] replyWhileJoining(byte[] message, int size) {
        try {
            return StatusCodec.decode(message, size) instanceof Question question
                    ? StatusCodec.encode(new Answer(
                            question.round(), Snapshot.of(JobStatus.State.JOINING, ""), OtherCallers.Found.ANY))
                    : null;
        } catch (ProtocolException _) {
            return null;
        }
    }

    public void start() {
        thread.start();
    }

    /** Takes the monitor's message, and does not block. */
    public void receive(byte[] message) {
        inbox.add(message);
        LockSupport.unpark(thread);
    }

    /** Asks the monitor for the report. It keeps the thread's interrupt flag. */
    public JobStatus status() {
        long id;
        synchronized (this) {
            id = ++lastRequest;
        }
        Report report = null;
        for (long waited = 0; report == null && !stopped && waited < REPORT_MILLIS; waited += RESEND_MILLIS) {
            // A request is lost if the rendezvous moves to another rank.
            send(new ReportWanted(id));
            report = awaitReport(id);
        }
        return report != null
                ? report.status()
                : ReportBuilder.of(Collections.nCopies(
                        size, Snapshot.of(JobStatus.State.NOT_ANSWERING, "the rendezvous gave no report")));
    }

    /** Waits for the thread's end. The caller does not hold the engine's lock. */
    public void stop() {
        synchronized (this) {
            stopped = true;
            notifyAll();
        }
        LockSupport.unpark(thread);
        Threads.join(thread);
    }

    @Override
    public void run() {
        long nextTick = System.nanoTime() + TICK_NANOS;
        while (!stopped) {
            try {
                byte[] message = inbox.poll();
                if (message != null) {
                    act(StatusCodec.decode(message, size));
                } else if (System.nanoTime() - nextTick >= 0) {
                    nextTick = System.nanoTime() + TICK_NANOS;
                    tick();
                    onTick.run();
                } else {
                    boolean _ = Thread.interrupted();
                    LockSupport.parkNanos(nextTick - System.nanoTime());
                }
            } catch (OutOfMemoryError _) {
                // The program may recover. Until then this rank does not answer.
            } catch (ProtocolException | RuntimeException e) {
                LoggerFactory.getLogger(StallWatch.class).warn("Cannot tell what this rank is doing.", e);
            }
        }
    }

    private synchronized @Nullable Report awaitReport(long id) {
        boolean interrupted = false;
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RESEND_MILLIS);
        while (!stopped && (lastReport == null || lastReport.id() < id) && end - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return lastReport != null && lastReport.id() >= id ? lastReport : null;
    }

    private void tick() {
        boolean hasRequests = waits.hasRequests();
        if (hasRequests) {
            engine.post(this::lookAtRequests);
        }
        if (!waits.takeStalled() && !(hasRequests && requestStalled)) {
            untilRepeat = 0;
        } else if (--untilRepeat <= 0) {
            untilRepeat = TICKS_TO_REPEAT;
            send(new Stalled());
        }
    }

    private void lookAtRequests() {
        requestStalled = waits.ageOldestRequest() >= TICKS_TO_STALL;
    }

    private void act(StatusMessage message) {
        switch (message) {
            case Question question -> {
                OtherCallers.Found others = failsDeadlocks && question.ranksInJvm() > 0
                        ? OtherCallers.besides(question.waitingThreads(), question.ranksInJvm() + otherDomains.quiet())
                        : OtherCallers.Found.ANY;
                List<SnapshotTaker> elsewhere =
                        otherDomains.watches().stream().map(StallWatch::taker).toList();
                send(new Answer(question.round(), taker().take(question, elsewhere), others));
            }
            case Report report -> {
                synchronized (this) {
                    lastReport = report;
                    notifyAll();
                }
            }
            case Warning warning -> LoggerFactory.getLogger(StallWatch.class).warn("{}", warning.text());
            case Disagreement found ->
                engine.post(() -> state.failCollectives(found.communicator(), new TuttiException(found.text())));
            case SenderClosed closed ->
                forEachWaiter(waiter -> {
                    if (inventory.framesReceivedFrom(closed.sender()) >= closed.frames() && awaits(waiter, closed)) {
                        waits.fail(waiter, new TuttiException(closed.text()));
                    }
                });
            case Deadlock deadlock ->
                forEachWaiter(waiter -> {
                    if (waits.activity() == deadlock.activity()) {
                        waits.fail(waiter, new TuttiException(deadlock.text()));
                    }
                });
            case Stalled _, ReportWanted _, Answer _ ->
                throw new TuttiException("The rendezvous sent " + message + ".");
        }
    }

    private SnapshotTaker taker() {
        return new SnapshotTaker(engine, waits, inventory, state, JVM);
    }

    private static boolean awaits(Waiter waiter, SenderClosed closed) {
        return waiter.awaited().waitsForAll()
                && SnapshotTaker.needsOf(waiter.awaited()).stream()
                        .anyMatch(need -> need.kind() == WaitDependency.Kind.RECEIVE
                                && need.communicator() == closed.communicator()
                                && need.ranks().equals(List.of(closed.sender())));
    }

    // A verdict that finds the rank busy is dropped. It comes again if the rank still stalls.
    private void forEachWaiter(Consumer<Waiter> action) {
        if (waits.tryEnter(SnapshotTaker.LOCK_MILLIS)) {
            try {
                waits.waiters().forEach(action);
            } finally {
                engine.exit();
            }
        }
    }

    private void send(StatusMessage message) {
        coordinator.accept(StatusCodec.encode(message));
    }
}
