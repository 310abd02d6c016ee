package dev.tutti.coll.trace;

/**
 * A token bucket for the calls that are shown one by one, each of which costs rank 0 time and room on its disk. It
 * fills with time, so a call that takes long, or comes after a pause, is always shown.
 */
final class RateLimiter {
    private static final long BURST_NANOS = 50_000_000_000L;

    private final long nanosPerCall;
    private long spentUntil = Long.MIN_VALUE;

    /** A rate of 0 is no limit. */
    RateLimiter(int callsPerSecond) {
        nanosPerCall = callsPerSecond == 0 ? 0 : 1_000_000_000 / callsPerSecond;
    }

    /** Returns whether a call that ends now may be shown. */
    boolean take(long now) {
        long next = Math.max(spentUntil, now - BURST_NANOS) + nanosPerCall;
        if (next > now) {
            return false;
        }
        spentUntil = next;
        return true;
    }
}
