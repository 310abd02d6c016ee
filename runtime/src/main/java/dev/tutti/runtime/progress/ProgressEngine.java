package dev.tutti.runtime.progress;

import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's progress engine. A single lock guards all of the rank's state: every call runs between {@link #enter} and
 * {@link #exit}. Whichever thread waits moves the messages and tasks of all threads.
 */
public final class ProgressEngine {
    private static final int MAX_ROUNDS_PER_TEST = 32;

    /** A wait shorter than this allocates nothing, and looks for no interrupt or timeout. */
    private static final long BRIEF_NANOS = 10_000_000;

    /**
     * What a poll or a posted action adds to {@link #events}. Heartbeats cause these too, so they count in the upper 32
     * bits, which the search for hangs ignores.
     */
    private static final long ROUTINE_EVENT = 1L << Integer.SIZE;

    public final CallCounters counters = new CallCounters();

    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();

    private final CallbackQueue callbacks = new CallbackQueue();
    private final Selector selector;
    private final WaitTimeout timeout;
    private final WaitingThreads waiters;
    private final ProgressThread progressThread;
    private MessagePoller poller = MessagePoller.NONE;
    private IdleStrategy idleStrategy = IdleStrategy.sleepAtOnce();
    private volatile boolean anyPosted;
    private volatile @Nullable LongWaits longWaits;
    private @Nullable TuttiException shutdownCause;
    private long events;
    private long failures;
    private long calls;
    private int waiting;
    private int inBackground;
    private boolean polling;
    private boolean aboutToSleep;

    public ProgressEngine(Selector selector, WaitTimeout timeout) {
        this.selector = selector;
        this.timeout = timeout;
        waiters = new WaitingThreads(lock, selector);
        progressThread = new ProgressThread(this, timeout.rank());
    }

    /** Begins to make progress, once the transports are connected. */
    public void start(MessagePoller messages, IdleStrategy strategy) {
        poller = messages;
        idleStrategy = strategy;
        progressThread.start();
    }

    /** Stops the progress thread, and returns once no other thread waits. Their waits must all be over. */
    public void releaseWaitingThreads() {
        progressThread.stop();
        while (waiters.any()) {
            waiters.wakeAll();
            waiters.pause();
        }
    }

    /** Takes the lock, even if the job is over. */
    @NotInlined
    public void enter() {
        lock.lock();
        calls++;
    }

    /** Gives the lock back. */
    @NotInlined
    public void exit() {
        if (waiters.any()) {
            waiters.handOver();
        }
        lock.unlock();
    }

    /** Throws if nothing new may start. */
    public void checkRunning() {
        if (shutdownCause != null) {
            throw Failures.here(shutdownCause);
        }
        if (polling) {
            throw new TuttiException("An op must not call Tutti.");
        }
    }

    /** Makes every later call throw. */
    public void shutDown(TuttiException cause) {
        shutdownCause = cause;
        noteEvent();
    }

    /** Has the next thread that makes progress run something. Any thread may call this, without the lock. */
    public void post(Runnable action) {
        posted.add(action);
        anyPosted = true;
        selector.wakeup();
    }

    /** Calls a callback in the rounds of progress, until it says that it is done. */
    public void register(ProgressCallback task) {
        callbacks.add(task);
    }

    /** Notes that something has happened which a task or a thread may have waited for. */
    public void noteEvent() {
        events++;
    }

    /** Returns a number that changes with every such event. */
    public long events() {
        return events;
    }

    void noteFailure() {
        failures++;
    }

    /** Returns how many operations have failed. */
    public long failures() {
        return failures;
    }

    /** Wakes every sleeping thread, because there is work that only one of them can do. */
    public void wakeAll() {
        waiters.wakeAll();
    }

    /** Returns whether this round of progress is the last before a sleep. */
    public boolean isAboutToSleep() {
        return aboutToSleep;
    }

    /** Returns whether waits begin by spinning. */
    public boolean spins() {
        return idleStrategy.spins(0);
    }

    public ProgressThread progressThread() {
        return progressThread;
    }

    /** Lets the thread that watches for hangs see the waits. A timeout's message then ends with the {@code report}. */
    public LongWaits longWaits(Supplier<String> report) {
        LongWaits opened = new LongWaits(this, lock, waiters, report);
        longWaits = opened;
        return opened;
    }

    /** Moves messages but no tasks, and returns whether any moved. */
    public boolean poll() {
        if (polling) {
            throw new TuttiException("An op must not call Tutti.");
        }
        polling = true;
        try {
            return poller.poll();
        } finally {
            polling = false;
        }
    }

    /** Does what can be done without waiting, and returns whether there was anything. */
    @NotInlined
    public boolean progress() {
        long before = events;
        if (poll()) {
            events += ROUTINE_EVENT;
        }
        if (anyPosted) {
            runPosted();
        }
        if (!callbacks.isEmpty()) {
            callbacks.advance(aboutToSleep);
        }
        if (events == before) {
            return false;
        }
        if (waiters.any()) {
            waiters.wakeThoseReady();
        }
        return true;
    }

    /** Makes progress for a call that must not wait, until it is ready or nothing moves; returns whether it is. */
    @NotInlined
    public boolean test(Awaited awaited) {
        if (callbacks.isAdvancing() && lock.getHoldCount() > 1) {
            // A task is testing its subgroup's request. The round that called the task advances that request too.
            return awaited.ready();
        }
        int polls = 0;
        while (!awaited.ready() && polls < MAX_ROUNDS_PER_TEST && progress()) {
            polls++;
        }
        if (polls == 0 && !awaited.ready()) {
            poller.onIdleTest();
        }
        if (!awaited.ready()
                && (lock.hasQueuedThreads() || Thread.currentThread().isVirtual())) {
            // A loop of tests must not keep the lock, or its carrier, from a thread that runs a task's blocking code.
            waiters.giveWay();
        } else if (polls == 0 && !spins() && !awaited.ready()) {
            // A program that tests in a loop must not keep the core from the rank that it waits for.
            long _ = idleStrategy.yieldCore(System.nanoTime());
        }
        return awaited.ready();
    }

    /** Makes progress until something is ready. Throws on an interrupt or the timeout. */
    @NotInlined
    public void await(Awaited awaited) {
        waiting++;
        try {
            if (!awaited.ready()) {
                waitFor(awaited, idleStrategy, timeout);
            }
        } finally {
            waiting--;
            progressThread.resume();
        }
    }

    /** Waits for at most so long, whatever the thread's interrupt flag says: for clean-up. */
    public void awaitUninterruptibly(Awaited awaited, Duration limit) {
        boolean interrupted = Thread.interrupted();
        try {
            waitFor(awaited, idleStrategy, new WaitTimeout(timeout.rank(), limit, timeout.warnAfter()));
        } catch (TuttiException _) {
            // Clean-up goes on. A peer that still needs this rank is told that it has gone.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits with no spinning and no limit: for the background thread. */
    void sleepUntil(Awaited awaited) {
        waitFor(awaited, IdleStrategy.sleepAtOnce(), null);
    }

    /** Takes the lock if no other thread wants it, without counting as a call of the program. */
    boolean tryEnterUncounted() {
        return !lock.hasQueuedThreads() && lock.tryLock();
    }

    /** Returns how many calls have taken the lock. */
    public long calls() {
        return calls;
    }

    /** Counts an operation that the program has left to go on in the background, or the end of one. */
    void countBackground(int change) {
        inBackground += change;
        if (change > 0) {
            progressThread.wake();
        }
    }

    boolean hasBackgroundOperations() {
        return inBackground > 0;
    }

    @Nullable
    ProgressCallback oldestCallback() {
        return callbacks.oldest();
    }

    /** Returns whether a thread of the program waits. */
    public boolean hasWaiters() {
        return waiting > 0;
    }

    @NotInlined
    private void waitFor(Awaited awaited, IdleStrategy strategy, @Nullable WaitTimeout limits) {
        long begun = System.nanoTime();
        long lastEvent = begun;
        boolean hasSlept = false;
        WaitTimeout.Wait wait = null;
        int operation = awaited.operation();
        long counted = begun;
        for (boolean moved = progress(); !awaited.ready(); moved = progress()) {
            long now = System.nanoTime();
            lastEvent = moved ? now : lastEvent;
            boolean sleeps = !moved && strategy.sleeps(now - lastEvent, hasSlept, now);
            if (sleeps || now - begun > BRIEF_NANOS) {
                wait = checkLimits(awaited, limits, wait, begun, now);
            }
            hasSlept |= sleeps;
            long after = idle(awaited, strategy, moved || strategy.spins(now - lastEvent), sleeps, now, begun);
            // Added in each round, so that a wait shows in the counters while it lasts.
            counters.waitNanos[operation] += after - counted;
            counted = after;
        }
    }

    /** Returns the time afterwards. A spin is too short to read the clock again. */
    @NotInlined
    private long idle(Awaited awaited, IdleStrategy strategy, boolean spins, boolean sleeps, long now, long begun) {
        if (lock.hasQueuedThreads()) {
            waiters.follow(awaited, begun);
        } else if (sleeps) {
            sleep(awaited, begun);
        } else if (spins) {
            Thread.onSpinWait();
            return now;
        } else {
            return strategy.yieldCore(now);
        }
        return System.nanoTime();
    }

    @NotInlined
    @SuppressWarnings("ReferenceEquality")
    private WaitTimeout.@Nullable Wait checkLimits(
            Awaited awaited, @Nullable WaitTimeout limits, WaitTimeout.@Nullable Wait known, long begun, long now) {
        WaitTimeout.Wait wait = known == null && limits != null ? limits.begin(awaited::describe) : known;
        if (now - begun > BRIEF_NANOS) {
            progressThread.startWatchIfDue(now);
        }
        if (wait != null) {
            // A wait during clean-up has its own limit, and its timeout needs no report.
            check(wait, awaited, begun, now, limits == timeout);
        }
        return wait;
    }

    private void check(WaitTimeout.Wait wait, Awaited awaited, long begun, long now, boolean explain) {
        try {
            wait.check();
        } catch (TuttiException e) {
            if (!explain || !wait.isOver()) {
                throw e;
            }
            progressThread.startWatch();
            LongWaits waits = longWaits;
            throw waits == null ? e : waits.withReport(e, awaited, begun);
        }
        LongWaits waits = longWaits;
        if (waits != null && now - begun > BRIEF_NANOS) {
            waits.check(begun, now);
        }
    }

    @NotInlined
    private void sleep(Awaited awaited, long begun) {
        waiters.sleep(awaited, begun, poller, () -> lastPoll(awaited));
        if (Thread.currentThread().isVirtual()) {
            // A sleep that ends at once keeps the carrier, which the thread that has work to do may be waiting for.
            waiters.giveWay();
        }
    }

    private boolean lastPoll(Awaited awaited) {
        aboutToSleep = true;
        try {
            return progress() || awaited.ready();
        } finally {
            aboutToSleep = false;
        }
    }

    @NotInlined
    private void runPosted() {
        anyPosted = false;
        for (Runnable action = posted.poll(); action != null; action = posted.poll()) {
            try {
                action.run();
            } catch (OutOfMemoryError e) {
                // The next round runs the rest.
                anyPosted = true;
                throw e;
            }
        }
        events += ROUTINE_EVENT;
    }
}
