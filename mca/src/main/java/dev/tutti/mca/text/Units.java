package dev.tutti.mca.text;

import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;

/** Reads and writes sizes and durations as users type them. */
public final class Units {
    private static final String SIZE_HINT =
            "Write a number of bytes, or add a unit: 4k, 64KiB, 1M, 2GiB (powers of 1024), kB, MB, GB (of 1000)";
    private static final String DURATION_HINT =
            "Write a number of seconds, or add a unit: 500ms, 30s, 5min (also ns, us, h, d)";
    private static final long SECOND = 1_000_000_000L;

    private Units() {}

    /**
     * Reads a size such as {@code 65536}, {@code 64k}, {@code 64KiB} or {@code 1.5 MB}, in either letter case.
     *
     * @throws IllegalArgumentException if it is no whole number of bytes between 0 and {@code Long.MAX_VALUE}
     */
    public static long parseBytes(String text) {
        Quantity size = Quantity.of(text, "size", SIZE_HINT);
        long factor = switch (size.unit()) {
            case "", "b", "byte", "bytes" -> 1;
            case "k", "ki", "kib" -> 1L << 10;
            case "m", "mi", "mib" -> 1L << 20;
            case "g", "gi", "gib" -> 1L << 30;
            case "t", "ti", "tib" -> 1L << 40;
            case "kb" -> 1_000L;
            case "mb" -> 1_000_000L;
            case "gb" -> 1_000_000_000L;
            case "tb" -> 1_000_000_000_000L;
            default -> throw new IllegalArgumentException("not a size. " + SIZE_HINT);
        };
        return size.times(factor, "not a whole number of bytes", "too large: a size must be under 2^63 bytes");
    }

    /** Writes a size exactly, in the largest binary unit that divides it: {@code 64KiB}, {@code 1000}. */
    public static String formatBytes(long bytes) {
        String[] units = {"", "KiB", "MiB", "GiB", "TiB"};
        int power = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, units.length - 1);
        return (bytes >> (10 * power)) + units[power];
    }

    /**
     * Reads a duration such as {@code 500ms} or {@code 2 minutes}; a bare number is seconds.
     *
     * @throws IllegalArgumentException if it is no whole number of nanoseconds between 0 and {@code Long.MAX_VALUE}
     */
    public static Duration parseDuration(String text) {
        Quantity time = Quantity.of(text, "duration", DURATION_HINT);
        long factor = switch (time.unit()) {
            case "ns", "nanos", "nanosecond", "nanoseconds" -> 1;
            case "us", "µs", "μs", "micros", "microsecond", "microseconds" -> 1_000;
            case "ms", "millis", "millisecond", "milliseconds" -> 1_000_000;
            case "", "s", "sec", "secs", "second", "seconds" -> SECOND;
            case "m", "min", "mins", "minute", "minutes" -> 60 * SECOND;
            case "h", "hour", "hours" -> 3_600 * SECOND;
            case "d", "day", "days" -> 86_400 * SECOND;
            default -> throw new IllegalArgumentException("not a duration. " + DURATION_HINT);
        };
        return Duration.ofNanos(
                time.times(factor, "finer than a nanosecond", "too long: a duration must be under 292 years"));
    }

    /** Writes a duration exactly, in the largest unit that divides it: {@code 90s}, {@code 2min}. */
    public static String formatDuration(Duration duration) {
        long nanos = duration.toNanos();
        if (nanos == 0) {
            return "0s";
        }
        long[] factors = {3_600 * SECOND, 60 * SECOND, SECOND, 1_000_000, 1_000, 1};
        String[] units = {"h", "min", "s", "ms", "us", "ns"};
        int unit = 0;
        while (nanos % factors[unit] != 0) {
            unit++;
        }
        return nanos / factors[unit] + units[unit];
    }

    /** Not a {@code BigDecimal}: initialising that class would add 60 ms to the start of every rank. */
    private record Quantity(BigInteger digits, int decimals, String unit) {
        private static final int MOST_DIGITS = 64;

        static Quantity of(String written, String kind, String hint) {
            String text = written.strip();
            if (text.startsWith("-")) {
                throw new IllegalArgumentException("a " + kind + " cannot be negative");
            }
            int end = 0;
            while (end < Math.min(text.length(), MOST_DIGITS) && "0123456789.".indexOf(text.charAt(end)) >= 0) {
                end++;
            }
            String number = text.substring(0, end);
            int point = number.indexOf('.');
            try {
                return new Quantity(
                        new BigInteger(
                                point < 0 ? number : number.substring(0, point).concat(number.substring(point + 1))),
                        point < 0 ? 0 : end - point - 1,
                        text.substring(end).strip().toLowerCase(Locale.ROOT));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("not a " + kind + ". " + hint, e);
            }
        }

        long times(long factor, String ifFractional, String ifTooLarge) {
            BigInteger[] wholeAndRest =
                    digits.multiply(BigInteger.valueOf(factor)).divideAndRemainder(BigInteger.TEN.pow(decimals));
            if (wholeAndRest[0].bitLength() >= Long.SIZE) {
                throw new IllegalArgumentException(ifTooLarge);
            }
            if (wholeAndRest[1].signum() != 0) {
                throw new IllegalArgumentException(ifFractional);
            }
            return wholeAndRest[0].longValue();
        }
    }
}
