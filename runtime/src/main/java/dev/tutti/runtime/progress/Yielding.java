package dev.tutti.runtime.progress;

/**
 * Gives the core away while that is cheaper than sleeping. Among ranks that all wait it is; but a thread that computes
 * keeps a yielded core for its whole time slice, whereas a sleeper that is woken takes it back at once.
 */
final class Yielding {
    /** A yield that lasts longer has met such a thread. */
    private static final long SLOW_NANOS = 1_000_000;

    /** About what a quick yield saves over a sleep. */
    private static final long SAVED_NANOS = 20_000;

    /** How much more slow yields may cost than quick ones have saved. An odd one comes from a timer or a collector. */
    private static final long MOST_DEBT_NANOS = 12_000_000;

    private static final long SHORTEST_REST_NANOS = 2_000_000;
    private static final long LONGEST_REST_NANOS = 250_000_000;

    private long restingSince = System.nanoTime();
    private long rest;
    private long debt;

    boolean isWorthwhile(long now) {
        return now - restingSince >= rest;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed rests on it.
    void giveWay(long now) {
        Thread.yield();
        long after = System.nanoTime();
        long took = after - now;
        debt = took > SLOW_NANOS ? debt + Math.min(took, MOST_DEBT_NANOS / 3) : Math.max(0, debt - SAVED_NANOS);
        if (debt > MOST_DEBT_NANOS) {
            debt = MOST_DEBT_NANOS;
            // The rest doubles while the cores stay busy, and starts afresh after a good spell.
            boolean again = now - restingSince < 2 * rest;
            rest = again ? Math.min(2 * rest, LONGEST_REST_NANOS) : SHORTEST_REST_NANOS;
            restingSince = after;
        }
    }
}
