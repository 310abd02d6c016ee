package dev.tutti.runtime.progress;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that makes progress while the program is away from the library.
 *
 * <p>It looks on a timer, takes over when no call has come since the last look, and steps back at the next one. A
 * non-blocking call that returns unfinished also wakes it at once. It then works only while no other thread wants its
 * core, so that it hides the call's time and does not add to the program's.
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

    /** How often in a row it may be woken in vain. From then on it may be woken once in each tick. */
    private static final int MOST_IN_VAIN = 4;

    /** A job that ends sooner never loads the classes that watch for hangs. */
    private static final long WATCH_AFTER_NANOS = 700_000_000;

    private final ProgressEngine engine;
    private final int rank;

    private @Nullable Thread thread;
    private volatile boolean stopped;
    private volatile int futures;
    private volatile boolean resting;

    /** Set by this thread while it may be woken for a call, and taken by the thread that does so. */
    private volatile boolean onCall;

    private volatile boolean called;
    private volatile @Nullable Runnable watchStarter;
    private long watchDue;
    private int inVain;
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

    /** Has the rank's watch for hangs started a little later, by this thread or one that waits, and maybe by both. */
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

    /** Counts, under the engine's lock, a future that the program will not wait for in a call, or the end of one. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void countFutures(int change) {
        futures += change;
        if (change > 0 && futures == 1) {
            LockSupport.unpark(thread);
        }
    }

    @Override
    public boolean ready() {
        return stopped || engine.calls() != callsSeen;
    }

    @Override
    public String describe() {
        return "the program";
    }

    /** Wakes the thread for a call that has returned unfinished, unless that has been in vain of late. */
    void wake() {
        if (onCall) {
            onCall = false;
            called = true;
            LockSupport.unpark(thread);
        }
    }

    /** Restarts the timer after a wait. */
    void resume() {
        if (resting) {
            resting = false;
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
        onCall = inVain < MOST_IN_VAIN;
        if (called) {
            // The wake-up came while this thread was busy, and a sleep there has used it up.
            LockSupport.unpark(thread);
        }
        if (resting) {
            LockSupport.park();
        } else {
            Threads.pause(futures > 0 ? URGENT_TICK_MILLIS : TICK_MILLIS);
        }
        // Nobody has a reason to interrupt this thread, and a set flag would make it spin.
        boolean _ = Thread.interrupted();
        if (called) {
            called = false;
            resting = false;
            inVain = overlap() ? 0 : inVain + 1;
        } else {
            inVain = Math.max(0, inVain - 1);
            look();
        }
        startWatchIfDue(System.nanoTime());
    }

    private void look() {
        if (!engine.tryEnterUncounted()) {
            return;
        }
        try {
            resting = engine.hasWaiters();
            boolean away = engine.calls() == callsSeen;
            callsSeen = engine.calls();
            if (!resting && (away || futures > 0)) {
                engine.sleepUntil(this);
            } else if (!resting) {
                // A program that only makes calls which end at once never polls.
                engine.progress();
            }
        } finally {
            engine.exit();
        }
    }

    /** Makes progress on a free core while the program is away, and returns whether that moved anything. */
    private boolean overlap() {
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
