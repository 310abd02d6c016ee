package dev.tutti.runtime.progress;

/** How long an idle thread spins, and how long it then yields, before it sleeps. */
public record Pace(long spinNanos, long yieldNanos) {
    static final Pace SLEEP_AT_ONCE = new Pace(0, 0);
}
