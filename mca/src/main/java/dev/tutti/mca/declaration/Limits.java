package dev.tutti.mca.declaration;

import dev.tutti.mca.text.Units;
import java.time.Duration;

/** The values that a numeric parameter accepts, both ends included; durations count in nanoseconds. */
public record Limits(Scale scale, long least, long most) {
    public enum Scale {
        NONE,
        COUNT,
        BYTES,
        TIME
    }

    public static Limits open(Scale scale) {
        return new Limits(scale, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public Limits from(long limit) {
        return new Limits(scale, limit, most);
    }

    public Limits to(long limit) {
        return new Limits(scale, least, limit);
    }

    void check(Object value) {
        if (scale != Scale.NONE && (magnitude(value) < least || magnitude(value) > most)) {
            throw new IllegalArgumentException("out of range. It must be " + describe());
        }
    }

    /** Returns the limits in words, or "" if there are none. */
    public String describe() {
        if (least == Long.MIN_VALUE) {
            return most == Long.MAX_VALUE ? "" : "at most " + format(most);
        }
        return most == Long.MAX_VALUE ? "at least " + format(least) : "from " + format(least) + " to " + format(most);
    }

    static long magnitude(Object value) {
        return value instanceof Duration duration ? duration.toNanos() : ((Number) value).longValue();
    }

    String format(long magnitude) {
        return switch (scale) {
            case NONE, COUNT -> Long.toString(magnitude);
            case BYTES -> Units.formatBytes(magnitude);
            case TIME -> Units.formatDuration(Duration.ofNanos(magnitude));
        };
    }
}
