package dev.tutti.coll.check;

import dev.tutti.TuttiException;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The time that one rank has waited for the others to arrive at a call. */
final class Waiting {
    /** Longer than a chair that has arrived takes to say who has not. */
    static final long GRACE_NANOS = 1_000_000_000;

    private static final String HINT =
            "\n  A rank that waits in another call, such as recv, logs that after job_warn_after.";

    /** A timeout of zero is none. */
    record Limits(Duration warnAfter, Duration timeout) {}

    private final Limits limits;
    private final String call;
    private final long begun = System.nanoTime();
    private boolean warned;

    Waiting(Limits limits, String call) {
        this.limits = limits;
        this.call = call;
    }

    /** Says which call of which communicator it is. */
    String call() {
        return call;
    }

    /** Adds what the call is on this rank. */
    String call(Statement own) {
        return call + ", " + own.call() + " at " + own.site();
    }

    long nanos() {
        return System.nanoTime() - begun;
    }

    /** Logs or throws if it is time to. */
    void look(Supplier<String> awaited) {
        long waited = nanos();
        if (!limits.timeout().isZero() && waited >= limits.timeout().toNanos()) {
            throw new TuttiException("Gave up after " + words(limits.timeout())
                    + " (coll_check_timeout) of waiting for " + awaited.get());
        }
        if (!warned && waited >= limits.warnAfter().toNanos()) {
            warned = true;
            LoggerFactory.getLogger(CheckComponent.class)
                    .warn("Still waiting after {} for {}{}", words(limits.warnAfter()), awaited.get(), HINT);
        }
    }

    private static String words(Duration duration) {
        long millis = duration.toMillis();
        return millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
    }
}
