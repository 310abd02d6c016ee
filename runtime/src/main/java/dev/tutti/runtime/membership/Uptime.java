package dev.tutti.runtime.membership;

/**
 * Measures the time that its owner was running. A process that was stopped, or starved, could hear nothing meanwhile,
 * and must not hold that against its peers.
 */
public final class Uptime {
    private long last = now();
    private long away;

    /** Returns the milliseconds since the last call, which is made once a tick. */
    public long lap(HeartbeatTimeouts silence) {
        long now = now();
        long elapsed = now - last;
        long running = Math.min(elapsed, 2 * silence.tick());
        last = now;
        away = elapsed - running;
        return running;
    }

    /** Returns the milliseconds that the last lap left out. */
    public long away() {
        return away;
    }

    /** Returns the milliseconds since the last lap. */
    public long sinceLap() {
        return now() - last;
    }

    private static long now() {
        return System.nanoTime() / 1_000_000;
    }
}
