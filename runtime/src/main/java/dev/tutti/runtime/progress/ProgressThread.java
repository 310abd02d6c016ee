package dev.tutti.runtime.progress;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The background thread that makes progress while the program is outside the library.
 *
 * <p>It wakes on a timer. If the program has made no call since the last tick, it takes over until the next call.
 *
 * <p>A non-blocking call that returns unfinished also wakes it at once. It then works only while no other thread wants
 * its core, so that it overlaps the call with the program's work and does not slow that.
 */
public final class ProgressThread implements Awaited {
    private static final long TICK_MILLIS = 10;
    private static final long URGENT_TICK_MILLIS = 1;

    /** How long the program must stay away before its call is worth taking over. */
    private static final long AWAY_NANOS = 20_000;

    /** A yield that lasts longer has given the core to a thread that wanted it. */
    private static final long SLOW_YIELD_NANOS = 100_000;

    private static final int MOST_SLOW_YIELDS = 2;

    /** How long it polls for peers that have not come before it sleeps for them. */
    private static final long POLL_NANOS = 1_000_000;

    /** After so many wake-ups in a row that moved nothing, it may be woken only once in each tick. */
    private static final int MAX_USELESS_WAKE_UPS = 4;

    /** A job that ends sooner never loads the classes that watch for hangs. */
    private static final long WATCH_AFTER_NANOS = 700_000_000;

    private final ProgressEngine engine;
    private final int rank;

    private @Nullable Thread thread;
    private volatile boolean stopped;

    /** The number of pending futures. While there are any, the ticks are shorter. */
    private volatile int futures;

    /** Set while a thread of the program waits, and so makes the progress itself. The timer is off meanwhile. */
    private volatile boolean paused;

    /** Set by this thread when a non-blocking call may wake it, and cleared by the thread that does. */
    private volatile boolean wakeable;

    private volatile boolean woken;
    private volatile @Nullable Runnable watchStarter;
    private long watchDue;
    private int uselessWakeUps;
    private long callsSeen;

    ProgressThread(ProgressEngine engine, int rank) {
        this.engine = engine;
        this.rank = rank;
    }

    void start() {
        thread = Thread.ofPlatform().daemon().name("tutti-progress-" + rank).start(this::run);
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    /**
     * Schedules the start of the thread that watches for hangs. The starter is run by this thread or by one that waits,
     * and maybe by both.
     */
    public void startWatchLater(Runnable starter) {
        watchDue = System.nanoTime() + WATCH_AFTER_NANOS;
        watchStarter = starter;
    }

    void startWatchIfDue(long now) {
        if (watchStarter != null && now - watchDue >= 0) {
            try {
                startWatch();
            } catch (OutOfMemoryError _) {
                watchDue = now + WATCH_AFTER_NANOS;
            }
        }
    }

    void startWatch() {
        Runnable starter = watchStarter;
        if (starter != null) {
            starter.run();
            watchStarter = null;
        }
    }

    /** Waits for the end of the thread, which has been stopped. */
    public void join() {
        if (thread != null) {
            Threads.join(thread);
        }
    }

    /** Changes the number of pending futures. The caller holds the engine's lock. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void countFutures(int change) {
        futures += change;
        if (change > 0 && futures == 1) {
            LockSupport.unpark(thread);
        }
    }

    public boolean hasFutures() {
        return futures > 0;
    }

    @Override
    public boolean ready() {
        return stopped || engine.calls() != callsSeen;
    }

    @Override
    public String describe() {
        return "the program";
    }

    /** Wakes the thread for a call that has returned unfinished, unless the last wake-ups were useless. */
    void wake() {
        if (wakeable) {
            wakeable = false;
            woken = true;
            LockSupport.unpark(thread);
        }
    }

    /** Restarts the timer after a wait. */
    void resume() {
        if (paused) {
            paused = false;
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (!stopped) {
            try {
                tick();
            } catch (OutOfMemoryError _) {
                // The program has filled the heap, and may recover. The next tick starts with a pause.
            }
        }
    }

    private void tick() {
        wakeable = uselessWakeUps < MAX_USELESS_WAKE_UPS;
        if (woken) {
            // The wake-up came while this thread was busy, and a sleep there has used it up.
            LockSupport.unpark(thread);
        }
        if (paused) {
            LockSupport.park();
        } else {
            Threads.pause(futures > 0 ? URGENT_TICK_MILLIS : TICK_MILLIS);
        }
        // Nobody has a reason to interrupt this thread, and a set flag would make it spin.
        boolean _ = Thread.interrupted();
        if (woken) {
            woken = false;
            paused = false;
            uselessWakeUps = progressWhileCoreFree() ? 0 : uselessWakeUps + 1;
        } else {
            uselessWakeUps = Math.max(0, uselessWakeUps - 1);
            takeOverIfAway();
        }
        startWatchIfDue(System.nanoTime());
    }

    private void takeOverIfAway() {
        if (!engine.tryEnterUncounted()) {
            return;
        }
        try {
            paused = engine.hasWaiters();
            boolean away = engine.calls() == callsSeen;
            callsSeen = engine.calls();
            if (!paused && (away || futures > 0)) {
                engine.sleepUntil(this);
            } else if (!paused) {
                // A program that only makes calls which end at once never polls.
                engine.progress();
            }
        } finally {
            engine.exit();
        }
    }

    /** Makes progress on a free core while the program is away, and returns whether that moved anything. */
    private boolean progressWhileCoreFree() {
        LockSupport.parkNanos(AWAY_NANOS);
        boolean moved = false;
        long lastMove = System.nanoTime();
        for (int slowYields = 0; slowYields < MOST_SLOW_YIELDS && !stopped; ) {
            if (!isCoreFree()) {
                slowYields++;
                continue;
            }
            if (!engine.tryEnterUncounted()) {
                break;
            }
            try {
                if (engine.hasWaiters() || !engine.hasBackgroundOperations()) {
                    break;
                }
                if (engine.progress()) {
                    moved = true;
                    lastMove = System.nanoTime();
                } else if (System.nanoTime() - lastMove > POLL_NANOS) {
                    callsSeen = engine.calls();
                    engine.sleepUntil(this);
                    return true;
                }
            } finally {
                engine.exit();
            }
        }
        return moved;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed rests on it.
    private static boolean isCoreFree() {
        long before = System.nanoTime();
        Thread.yield();
        return System.nanoTime() - before < SLOW_YIELD_NANOS;
    }
}
