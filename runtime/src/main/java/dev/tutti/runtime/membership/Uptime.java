package dev.tutti.runtime.membership;

/**
 * A clock that stands still while its process is stopped or starved. The process can hear nothing in that time, and
 * must not count it as its peers' silence. The owner reads it at least once a tick, so a longer gap is a pause.
 */
public final class Uptime {
    private final Clock clock;
    private long lastReading;
    private long running;
    private long lastLongPause = -1;

    public Uptime(Clock clock) {
        this.clock = clock;
        lastReading = clock.millis();
    }

    /** Returns the milliseconds for which the process has run. */
    public long millis(HeartbeatTimeouts timeouts) {
        long now = clock.millis();
        long elapsed = now - lastReading;
        long counted = Math.min(elapsed, 2 * timeouts.tick());
        if (elapsed - counted > timeouts.limit() / 2) {
            lastLongPause = now;
        }
        lastReading = now;
        running += counted;
        return running;
    }

    /** Returns when, by the underlying clock, the last pause of over half the limit ended; or -1. */
    long lastLongPause() {
        return lastLongPause;
    }
}
