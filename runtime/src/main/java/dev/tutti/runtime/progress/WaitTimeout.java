package dev.tutti.runtime.progress;

import dev.tutti.TuttiException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What ends a wait other than its completion, and when it is logged.
 *
 * @param timeout zero for none
 * @param watch runs at each check, and throws to end the wait
 */
public record WaitTimeout(
        int rank,
        Duration timeout,
        Duration warnAfter,
        @Nullable Runnable watch) {
    /** The rank of a process that waits to be admitted, and so has no number yet. */
    public static final int NEWCOMER = -1;

    public WaitTimeout(int rank, Duration timeout, Duration warnAfter) {
        this(rank, timeout, warnAfter, null);
    }

    public WaitTimeout watching(Runnable check) {
        return new WaitTimeout(rank, timeout, warnAfter, check);
    }

    /** Begins a wait; {@code what} continues the sentence "Rank 3 waited for ...". */
    public Wait begin(Supplier<String> what) {
        return new Wait(what);
    }

    /** One wait. */
    public final class Wait {
        private final Supplier<String> what;
        private final long begun = System.nanoTime();
        private final long limit = timeout.isZero() ? Long.MAX_VALUE : timeout.toNanos();

        /** The time after which the wait is logged, and from then on that after which it fails. */
        private long due = Math.min(limit, warnAfter.toNanos());

        /** The time from which a check has something to do. */
        private long idleUntil = watch == null ? due : 0;

        private Wait(Supplier<String> what) {
            this.what = what;
        }

        /** Throws if the thread is interrupted or the time is up. */
        public void check() {
            if (Thread.currentThread().isInterrupted() || System.nanoTime() - begun >= idleUntil) {
                act();
            }
        }

        /** Returns whether {@link #check} throws because the time is up. */
        boolean isOver() {
            return due == limit
                    && System.nanoTime() - begun >= limit
                    && !Thread.currentThread().isInterrupted();
        }

        private void act() {
            if (Thread.currentThread().isInterrupted()) {
                throw new TuttiException(
                        who() + " was interrupted while it waited for " + what.get() + ".", new InterruptedException());
            }
            if (watch != null) {
                watch.run();
                if (System.nanoTime() - begun < due) {
                    return;
                }
            }
            if (due == limit) {
                throw new TuttiException(
                        who() + " gave up after " + seconds(timeout) + " (job_timeout) on " + what.get() + ".");
            }
            due = limit;
            idleUntil = watch == null ? due : 0;
            LoggerFactory.getLogger(WaitTimeout.class)
                    .warn("{} has waited {} for {}.", who(), seconds(warnAfter), what.get());
        }
    }

    private String who() {
        return rank == NEWCOMER ? "A newcomer" : "Rank " + rank;
    }

    private static String seconds(Duration duration) {
        long millis = duration.toMillis();
        return millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
    }
}
