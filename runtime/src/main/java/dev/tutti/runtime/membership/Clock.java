package dev.tutti.runtime.membership;

/** A monotonic clock that keeps running while its process is stopped. A simulation overrides it. */
public class Clock {
    public static final Clock SYSTEM = new Clock();

    private final long origin = System.nanoTime();

    protected Clock() {}

    /** Returns the milliseconds since some fixed moment, and never a negative number. */
    public long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }
}
