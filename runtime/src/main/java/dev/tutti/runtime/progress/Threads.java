package dev.tutti.runtime.progress;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Short waits that clean-up must finish even on an interrupted thread. They keep its flag. */
public final class Threads {
    private Threads() {}

    /** Waits for a thread that is sure to end. */
    public static void join(Thread thread) {
        join(thread, Integer.MAX_VALUE);
    }

    /** Waits for a thread to end, for at most so long. */
    public static void join(Thread thread, long millis) {
        boolean interrupted = false;
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (thread != Thread.currentThread() && thread.isAlive() && end - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Sleeps for at most so long. */
    public static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
