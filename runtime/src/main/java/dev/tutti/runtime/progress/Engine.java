package dev.tutti.runtime.progress;

import dev.tutti.TuttiException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One rank's progress. A single lock guards all of the rank's state: every call runs between {@link #enter} and
 * {@link #exit}, and whichever thread waits moves everybody's messages and tasks.
 */
public final class Engine {
    /** Polls between two looks at the clock. */
    private static final int BURST = 32;

    /** A wait shorter than this allocates nothing, and looks for no interrupt or timeout. */
    private static final long BRIEF_NANOS = 1_000_000;

    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final List<@Nullable Driven> driven = new ArrayList<>();
    private final Yielding yielding = new Yielding();
    private final Selector selector;
    private final Patience patience;
    private final Sleepers sleepers;
    private final Background background;
    private Traffic traffic = Traffic.NONE;
    private Pace pace = Pace.SLEEP_AT_ONCE;
    private volatile boolean anyPosted;
    private @Nullable TuttiException over;
    private long events;
    private long failures;
    private long calls;
    private int waiting;
    private int advancing;
    private boolean polling;
    private boolean aboutToSleep;

    public Engine(Selector selector, Patience patience) {
        this.selector = selector;
        this.patience = patience;
        sleepers = new Sleepers(lock, selector);
        background = new Background(this, patience.rank());
    }

    /** Begins to make progress, once the rank is wired. */
    public void start(Traffic messages, Pace idlePace) {
        traffic = messages;
        pace = idlePace;
        background.start();
    }

    /** Returns once no other thread sleeps here. Their waits must all be over. */
    public void dismissSleepers() {
        background.dismiss();
        while (sleepers.any()) {
            sleepers.wakeAll();
            sleepers.pause();
        }
    }

    /** Takes the lock, even if the job is over. */
    public void enter() {
        lock.lock();
        calls++;
    }

    /** Gives the lock back. */
    public void exit() {
        if (sleepers.any()) {
            sleepers.handOver();
        }
        lock.unlock();
    }

    /** Throws if nothing new may start. */
    public void checkRunning() {
        if (over != null) {
            throw Failures.here(over);
        }
        if (polling) {
            throw new TuttiException("An op must not call Tutti.");
        }
    }

    /** Makes every later call throw. */
    public void shutDown(TuttiException cause) {
        over = cause;
        noteEvent();
    }

    /** Has the next thread that makes progress run something. Any thread may call this, without the lock. */
    public void post(Runnable action) {
        posted.add(action);
        anyPosted = true;
        selector.wakeup();
    }

    /** Advances something from now on, until it says that it is done. */
    public void drive(Driven task) {
        driven.add(task);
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
        sleepers.wakeAll();
    }

    /** Returns whether this round of progress is the last before a sleep. */
    public boolean isAboutToSleep() {
        return aboutToSleep;
    }

    /** Returns whether waits begin by spinning. */
    public boolean spins() {
        return pace.spinNanos() > 0;
    }

    public Background background() {
        return background;
    }

    /** Moves messages but no tasks, and returns whether any moved. */
    public boolean poll() {
        if (polling) {
            throw new TuttiException("An op must not call Tutti.");
        }
        polling = true;
        try {
            return traffic.poll();
        } finally {
            polling = false;
        }
    }

    /** Does what can be done without waiting, and returns whether there was anything. */
    public boolean progress() {
        long before = events;
        if (poll()) {
            events++;
        }
        if (anyPosted) {
            runPosted();
        }
        if (!driven.isEmpty()) {
            advance();
        }
        if (events == before) {
            return false;
        }
        if (sleepers.any()) {
            sleepers.wakeThoseReady();
        }
        return true;
    }

    /** Makes progress for a call that must not wait, until it is ready or nothing moves; returns whether it is. */
    public boolean test(Awaited awaited) {
        if (advancing > 0 && lock.getHoldCount() > 1) {
            // A task is testing its subgroup's request. The walk that called it advances that too.
            return awaited.ready();
        }
        int polls = 0;
        while (!awaited.ready() && polls < BURST && progress()) {
            polls++;
        }
        if (polls == 0 && pace.spinNanos() == 0 && !awaited.ready()) {
            // A program that tests in a loop must not keep the core from the rank that it waits for.
            yielding.giveWay(System.nanoTime());
        }
        return awaited.ready();
    }

    /** Makes progress until something is ready. Throws on an interrupt or the timeout. */
    public void await(Awaited awaited) {
        waiting++;
        try {
            if (pace.spinNanos() > 0) {
                spin(awaited);
            }
            if (!awaited.ready()) {
                waitFor(awaited, pace, patience);
            }
        } finally {
            waiting--;
            background.resume();
        }
    }

    /** Waits for at most so long, whatever the thread's interrupt flag says: for clean-up. */
    public void awaitBriefly(Awaited awaited, Duration limit) {
        boolean interrupted = Thread.interrupted();
        try {
            waitFor(awaited, pace, new Patience(patience.rank(), limit, patience.warnAfter()));
        } catch (TuttiException _) {
            // Whoever still needs this rank hears that it has gone.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits with no spinning and no limit: for the background thread. */
    void stayUntil(Awaited awaited) {
        waitFor(awaited, Pace.SLEEP_AT_ONCE, null);
    }

    boolean tryEnterQuietly() {
        return lock.tryLock();
    }

    long calls() {
        return calls;
    }

    boolean isAwaited() {
        return waiting > 0;
    }

    private void spin(Awaited awaited) {
        for (int i = 0; i < BURST && !awaited.ready(); i++) {
            if (!progress()) {
                Thread.onSpinWait();
            }
        }
    }

    private void waitFor(Awaited awaited, Pace idlePace, @Nullable Patience limits) {
        long begun = System.nanoTime();
        long lastEvent = begun;
        Patience.Wait wait = null;
        while (true) {
            long before = events;
            long now = System.nanoTime();
            long idle = now - lastEvent;
            if (idle < idlePace.spinNanos()) {
                spin(awaited);
            } else {
                progress();
            }
            if (awaited.ready()) {
                return;
            }
            boolean moved = events != before;
            if (moved) {
                lastEvent = System.nanoTime();
            }
            boolean spun = !moved && idle >= idlePace.spinNanos();
            boolean sleepy =
                    spun && (idle >= idlePace.spinNanos() + idlePace.yieldNanos() || !yielding.isWorthwhile(now));
            if (wait == null && limits != null && (sleepy || now - begun > BRIEF_NANOS)) {
                wait = limits.begin(awaited::describe);
            }
            if (wait != null) {
                wait.check();
            }
            if (lock.hasQueuedThreads()) {
                sleepers.follow(awaited);
            } else if (sleepy) {
                sleepers.sleep(awaited, traffic, () -> lastLook(awaited));
            } else if (spun) {
                yielding.giveWay(now);
            }
        }
    }

    private boolean lastLook(Awaited awaited) {
        aboutToSleep = true;
        try {
            return progress() || awaited.ready();
        } finally {
            aboutToSleep = false;
        }
    }

    private void runPosted() {
        anyPosted = false;
        for (Runnable action = posted.poll(); action != null; action = posted.poll()) {
            action.run();
        }
        events++;
    }

    // A task may start, test or await others, so the list is walked by index and shrinks only in the outermost walk.
    private void advance() {
        advancing++;
        try {
            for (int i = 0; i < driven.size(); i++) {
                Driven task = driven.get(i);
                if (task != null && !task.advance()) {
                    driven.set(i, null);
                }
            }
        } finally {
            if (--advancing == 0) {
                compact();
            }
        }
    }

    private void compact() {
        int kept = 0;
        for (int i = 0; i < driven.size(); i++) {
            Driven task = driven.get(i);
            if (task != null && kept++ != i) {
                driven.set(kept - 1, task);
            }
        }
        while (driven.size() > kept) {
            driven.removeLast();
        }
    }
}
