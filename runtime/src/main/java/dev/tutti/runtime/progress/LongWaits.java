package dev.tutti.runtime.progress;

import dev.tutti.TuttiException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets the thread that watches for hangs list an engine's waits, and fail them. */
public final class LongWaits {
    private static final long STALL_NANOS = 1_000_000_000;

    private record PendingFailure(long begun, TuttiException cause) {}

    private final ProgressEngine engine;
    private final ReentrantLock lock;
    private final WaitingThreads threads;
    private final Supplier<String> report;
    private final Map<Thread, PendingFailure> pendingFailures = new HashMap<>();
    private volatile boolean stalled;

    LongWaits(ProgressEngine engine, ReentrantLock lock, WaitingThreads threads, Supplier<String> report) {
        this.engine = engine;
        this.lock = lock;
        this.threads = threads;
        this.report = report;
    }

    /** Returns whether a wait that has lasted a second has woken since the last call. It needs no lock. */
    public boolean takeStalled() {
        boolean was = stalled;
        stalled = false;
        return was;
    }

    /** Returns whether the program has unfinished requests. Without the lock, the answer may be out of date. */
    public boolean hasRequests() {
        return engine.hasBackgroundOperations();
    }

    /** Takes the engine's lock without counting as a call, and returns whether it could in time. */
    public boolean tryEnter(long millis) {
        try {
            return lock.tryLock(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            return false;
        }
    }

    /** Returns the program's threads that wait. A thread that waits itself would be missing from its own list. */
    public List<Waiter> waiters() {
        List<Waiter> waiters = threads.list();
        waiters.removeIf(waiter -> waiter.awaited() instanceof ProgressThread);
        return waiters;
    }

    /** Returns what some thread of the program waits for. Unlike {@link #waiters}, it leaves no mark on the threads. */
    public Optional<Awaited> anyUnfinished() {
        return threads.awaited().stream()
                .filter(awaited -> !(awaited instanceof ProgressThread) && !awaited.ready())
                .findFirst();
    }

    /** Returns a number that changes with every call, every operation's end and every step through shared memory. */
    public long activity() {
        return engine.calls() << Integer.SIZE | Integer.toUnsignedLong((int) engine.events());
    }

    /** Adds one to the age of the oldest non-blocking collective, and returns the age; 0 if there is none. */
    public int ageOldestRequest() {
        return engine.oldestCallback() instanceof AsyncOperation<?> operation ? operation.age() : 0;
    }

    /** Makes a wait throw, unless it ends first. */
    public void fail(Waiter waiter, TuttiException cause) {
        pendingFailures.keySet().removeIf(thread -> !thread.isAlive());
        pendingFailures.put(waiter.thread(), new PendingFailure(waiter.begun(), cause));
        threads.wakeAll();
    }

    /** Called by a thread of the program each time that it wakes in a long wait. */
    void check(long begun, long now) {
        if (now - begun >= STALL_NANOS) {
            stalled = true;
        }
        PendingFailure failure = pendingFailures.isEmpty() ? null : pendingFailures.remove(Thread.currentThread());
        if (failure != null && failure.begun() == begun) {
            throw Failures.here(failure.cause());
        }
    }

    /** Adds the job's status report to a timeout. This thread still counts as waiting while the report is made. */
    TuttiException withReport(TuttiException timeout, Awaited awaited, long begun) {
        StringBuilder message = new StringBuilder(String.valueOf(timeout.getMessage()));
        threads.whileListed(awaited, begun, () -> message.append('\n').append(report.get()));
        return new TuttiException(message.toString());
    }
}
