package dev.tutti.coll.tuned.rules;

/** The numbers from {@code min} to {@code max}, both included. */
public record Interval(long min, long max) {
    /** The {@code max} of a range without an upper end. */
    public static final long OPEN = Long.MAX_VALUE;

    public boolean contains(long value) {
        return min <= value && value <= max;
    }

    boolean overlaps(Interval other) {
        return min <= other.max && other.min <= max;
    }

    @Override
    public String toString() {
        return max == OPEN ? "from " + min : min == max ? Long.toString(min) : min + " to " + max;
    }
}
