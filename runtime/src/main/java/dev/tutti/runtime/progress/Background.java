package dev.tutti.runtime.progress;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that makes progress while the program is away from the library. It looks on a timer, takes over when no
 * call has come since the last look, and steps back at the next one.
 */
public final class Background implements Awaited {
    private static final long TICK_MILLIS = 10;
    private static final long URGENT_TICK_MILLIS = 1;

    private final Engine engine;
    private final int rank;
    private @Nullable Thread thread;
    private volatile boolean stopped;
    private volatile int urgent;
    private volatile boolean resting;
    private long callsSeen;

    Background(Engine engine, int rank) {
        this.engine = engine;
        this.rank = rank;
    }

    void start() {
        thread = Thread.ofPlatform().daemon().name("tutti-progress-" + rank).start(this::run);
    }

    void dismiss() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    /** Waits for the end of the thread, which has been dismissed. */
    public void join() {
        if (thread != null) {
            Threads.join(thread);
        }
    }

    /** Counts, under the engine's lock, an operation that the program will not wait for, or the end of one. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void countUnattended(int change) {
        urgent += change;
        if (change > 0 && urgent == 1) {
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

    /** Restarts the timer after a wait. */
    void resume() {
        if (resting) {
            resting = false;
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (!stopped) {
            if (resting) {
                LockSupport.park();
            } else {
                Threads.pause(urgent > 0 ? URGENT_TICK_MILLIS : TICK_MILLIS);
            }
            // Nobody has a reason to interrupt this thread, and a set flag would make it spin.
            boolean _ = Thread.interrupted();
            if (engine.tryEnterQuietly()) {
                look();
            }
        }
    }

    private void look() {
        boolean awaited = engine.isAwaited();
        try {
            resting = awaited;
            boolean away = engine.calls() == callsSeen;
            callsSeen = engine.calls();
            if (!awaited && (away || urgent > 0)) {
                engine.stayUntil(this);
            } else if (!awaited) {
                // A program that only makes calls which end at once never polls.
                engine.progress();
            }
        } finally {
            engine.exit();
        }
    }
}
