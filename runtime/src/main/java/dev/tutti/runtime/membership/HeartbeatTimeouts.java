package dev.tutti.runtime.membership;

/**
 * The times of failure detection, in milliseconds. All are shares of {@code job_silence_limit}, chosen so that a pause
 * of half the limit is never a failure, and the longest way to a verdict ends within it.
 */
public record HeartbeatTimeouts(long limit) {
    /** Leaves room to multiply a limit, and to add it to a time. */
    static final long LONGEST_LIMIT = Long.MAX_VALUE / 8;

    private static final long LONGEST_TICK = 250;
    private static final long LONGEST_PROBE = 2_000;

    /** Returns the time between two heartbeats. */
    public long interval() {
        return Math.max(1, limit / 20);
    }

    /** Returns the longest time between two looks at the clock. */
    public long tick() {
        return Math.min(LONGEST_TICK, interval());
    }

    /** Returns how long a host has to accept or refuse a connection. */
    public long probe() {
        return Math.min(LONGEST_PROBE, interval());
    }

    /** Returns how long a rank that is running takes to reply, at most. */
    long reply() {
        return limit / 5;
    }

    /** Returns the silence after which a rank, a link or the coordinator is given up. */
    public long overdue() {
        return limit * 7 / 10;
    }

    /** Continues the sentence "Rank 3 ..." for one that is given up. */
    public String exceeded() {
        String shown = limit % 1000 == 0 ? limit / 1000 + " s" : limit + " ms";
        return "was silent for too long (job_silence_limit is " + shown + ")";
    }
}
