package dev.tutti.coll.trace;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Holds up a JVM that exits while its job is open, as after an exception or Ctrl-C, until the trace has its last calls. */
final class ExitHook {
    /** Time for the ranks that are not exiting to report once more. The launcher gives a failed rank's hooks 750 ms. */
    private static final long MOST_NANOS = 500_000_000;

    private static final long POLL_NANOS = 2_000_000;

    private final Thread thread;

    /** At the exit it runs {@code first}, waits briefly for {@code settled}, and runs {@code last} in any case. */
    ExitHook(Runnable first, BooleanSupplier settled, Runnable last) {
        thread = Thread.ofPlatform().name("tutti-trace-exit").unstarted(() -> {
            long begun = System.nanoTime();
            first.run();
            while (!settled.getAsBoolean() && System.nanoTime() - begun < MOST_NANOS) {
                LockSupport.parkNanos(POLL_NANOS);
            }
            last.run();
        });
    }

    void add() {
        try {
            Runtime.getRuntime().addShutdownHook(thread);
        } catch (IllegalStateException _) {
            // The job itself runs in a hook.
        }
    }

    void remove() {
        try {
            var _ = Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException _) {
            // It is running.
        }
    }
}
