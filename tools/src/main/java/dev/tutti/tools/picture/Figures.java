package dev.tutti.tools.picture;

import java.math.BigDecimal;
import java.math.MathContext;

/** Writes sizes and times for people: in three digits, with a unit. */
final class Figures {
    private static final String[] SIZES = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    private static final String[] TIMES = {"ns", "µs", "ms", "s"};

    private Figures() {}

    static String bytes(long bytes) {
        return scaled((double) bytes, 1024, SIZES);
    }

    static String time(double nanos) {
        return scaled(nanos, 1000, TIMES);
    }

    private static String scaled(double value, int step, String[] units) {
        int unit = 0;
        double rest = value;
        for (; rest >= step && unit < units.length - 1; unit++) {
            rest /= step;
        }
        BigDecimal rounded = BigDecimal.valueOf(rest).round(new MathContext(rest < 1000 ? 3 : 4));
        return rounded.stripTrailingZeros().toPlainString() + " " + units[unit];
    }
}
