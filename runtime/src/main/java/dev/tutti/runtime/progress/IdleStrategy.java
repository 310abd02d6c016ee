package dev.tutti.runtime.progress;

import dev.tutti.jit.NotInlined;

/**
 * What a thread with nothing to do does: it spins, then yields its core, and then sleeps.
 *
 * <p>Yielding hands the core to a peer or a JIT compiler that needs it, and costs less than a sleep and a wake-up. But a
 * thread that computes for good keeps a yielded core for its whole time slice, whereas a sleeper that is woken takes it
 * back at once. So after many slow yields the thread sleeps instead, for a while.
 */
public final class IdleStrategy {
    /** A yield that lasts longer has met a thread that computes. */
    private static final long SLOW_NANOS = 1_000_000;

    /** About what a quick yield saves over a sleep. */
    private static final long SAVED_NANOS = 20_000;

    /** How much more slow yields may cost than quick ones have saved. */
    private static final long MOST_DEBT_NANOS = 40_000_000;

    /** Until this time, slow yields are blamed on the JIT compilers. Sleeping would only give those more to compile. */
    private static final long WARM = System.nanoTime() + 2_000_000_000L;

    /** A wait that has slept yields for only this share of the time, as a timer may be all that has woken it. */
    private static final int AFTER_SLEEP = 16;

    private static final long LONGEST_SLICE_NANOS = 4_000_000;
    private static final long MIN_BACKOFF_NANOS = 2_000_000;
    private static final long MAX_BACKOFF_NANOS = 250_000_000;

    private final long spinNanos;
    private final long yieldNanos;

    private long backoffSince = System.nanoTime();

    /** For how long from {@link #backoffSince} the thread sleeps without yielding first. */
    private long backoff;

    /** The time that slow yields have cost, less what quick ones have saved. */
    private long debt;

    public IdleStrategy(long spinNanos, long yieldNanos) {
        this.spinNanos = spinNanos;

        this.yieldNanos = yieldNanos;
    }

    static IdleStrategy sleepAtOnce() {
        return new IdleStrategy(0, 0);
    }

    /** Returns whether a thread that has been idle for so long should spin. */
    boolean spins(long idleNanos) {
        return idleNanos < spinNanos;
    }

    /** Returns whether a thread that has been idle for so long should sleep. */
    boolean sleeps(long idleNanos, boolean hasSlept, long now) {
        long yields = now - backoffSince < backoff ? 0 : hasSlept ? yieldNanos / AFTER_SLEEP : yieldNanos;
        return idleNanos >= spinNanos + yields;
    }

    /** Returns the time afterwards. */
    @NotInlined
    @SuppressWarnings("ThreadPriorityCheck") // Only speed rests on it.
    long yieldCore(long now) {
        Thread.yield();
        long after = System.nanoTime();
        long took = after - now;

        debt = took > SLOW_NANOS && after - WARM > 0
                ? debt + Math.min(took, LONGEST_SLICE_NANOS)
                : Math.max(0, debt - SAVED_NANOS);
        if (debt > MOST_DEBT_NANOS) {
            debt = MOST_DEBT_NANOS;
            // The back-off doubles while the cores stay busy, and starts afresh once they have been free for a while.
            boolean again = now - backoffSince < 2 * backoff;
            backoff = again ? Math.min(2 * backoff, MAX_BACKOFF_NANOS) : MIN_BACKOFF_NANOS;
            backoffSince = after;
        }
        return after;
    }
}
