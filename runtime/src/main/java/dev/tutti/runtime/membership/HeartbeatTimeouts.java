package dev.tutti.runtime.membership;

/**
 * The times of failure detection, in milliseconds. All are shares of {@code job_silence_limit}, chosen so that a pause
 * of half the limit is never a failure, and the longest way to a verdict ends within it.
 */
public record HeartbeatTimeouts(long limit) {
    private static final long LONGEST_TICK = 250;
    private static final long LONGEST_CALL = 2_000;

    /** Returns the time between two signs of life. */
    public long beat() {
        return Math.max(1, limit / 20);
    }

    /** Returns the time between two looks at the clock. */
    public long tick() {
        return Math.min(LONGEST_TICK, beat());
    }

    /** Returns how long a host has to accept a connection. */
    public long call() {
        return Math.min(LONGEST_CALL, beat());
    }

    /** Returns how long a rank that is running takes to answer, at most. */
    public long answer() {
        return limit / 5;
    }

    /** Returns the silence after which a rank, a link or the rendezvous is given up. */
    public long overdue() {
        return limit * 7 / 10;
    }

    /** Continues the sentence "Rank 3 ..." for one that is given up. */
    public String exceeded() {
        String shown = limit % 1000 == 0 ? limit / 1000 + " s" : limit + " ms";
        return "was silent for too long (job_silence_limit is " + shown + ")";
    }
}
