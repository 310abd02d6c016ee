package dev.tutti.launcher.rank;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Tells a rank's shutdown hook whether Ctrl-C is why the JVM exits. A handler of our own would slow each rank's start, so
 * this looks for the thread that the JDK starts for each signal, which is named after it and lives until the exit.
 */
public final class CtrlC {
    private static final long POLL_NANOS = 10_000_000;

    private CtrlC() {}

    /** Waits for a condition, but no longer than the limit, and not after a second Ctrl-C. */
    public static void awaitUnlessRepeated(BooleanSupplier condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean() && count() < 2 && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Returns how often this process has had SIGINT. The kernel merges those that come before it has handled one. */
    public static int count() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        int count = 0;
        for (int i = root.enumerate(threads, false) - 1; i >= 0; i--) {
            count += threads[i].getName().equals("SIGINT handler") ? 1 : 0;
        }
        return count;
    }
}
