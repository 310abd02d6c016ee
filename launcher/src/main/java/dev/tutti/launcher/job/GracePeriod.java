package dev.tutti.launcher.job;

import dev.tutti.launcher.output.JobOutput;
import dev.tutti.launcher.signals.StopSignals;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/**
 * The time that ranks get for their shutdown hooks, between SIGTERM and SIGKILL.
 *
 * @param afterRequest when someone has asked the job to end: by a signal, or by {@code --timeout}
 * @param afterFailure when it has failed, or the reader of its output has left
 */
public record GracePeriod(Duration afterRequest, Duration afterFailure) {
    /** The state of a failed job is seldom worth saving, and its user wants to see the error. */
    static final GracePeriod DEFAULT = new GracePeriod(Duration.ofSeconds(10), Duration.ofMillis(300));

    /** A longer wait is explained. */
    private static final Duration NOTICE_DELAY = Duration.ofSeconds(1);

    /** What the last output gets however urgent the end is. */
    private static final Duration LEAST_FOR_OUTPUT = Duration.ofMillis(500);

    private static final long POLL_MILLIS = 10;

    /** The same for every cause. */
    public static GracePeriod of(Duration time) {
        return new GracePeriod(time, time);
    }

    /** Ends the ranks. Returns once they have exited, or have been sent SIGKILL. */
    void endRanks(Collection<Process> ranks, Hosts hosts, boolean requested, StopSignals signals, JobOutput output)
            throws InterruptedException {
        if (ranks.stream().noneMatch(Process::isAlive)) {
            return;
        }
        hosts.signal("TERM");
        long start = System.nanoTime();
        boolean explained = false;
        for (Process rank : ranks) {
            while (!rank.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                // A signal that comes late counts too: when all processes get it, a rank's exit may be seen first.
                Duration limit = requested || signals.received() ? afterRequest : afterFailure;
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                if (signals.repeated() || waited.compareTo(limit) >= 0) {
                    if (explained && !signals.repeated()) {
                        output.report("tutti: killed " + running(ranks) + " at the end of the --grace\n");
                    }
                    hosts.signal("KILL");
                    return;
                }
                if (!explained && waited.compareTo(NOTICE_DELAY) >= 0) {
                    explained = true;
                    // A rank that has been stopped cannot act on SIGTERM.
                    hosts.signal("CONT");
                    output.report("tutti: waiting up to "
                            + BigDecimal.valueOf(limit.toMillis(), 3)
                                    .stripTrailingZeros()
                                    .toPlainString()
                            + " s for the shutdown hooks of " + running(ranks)
                            + (signals.received() ? "; a second signal ends the wait\n" : "\n"));
                }
            }
        }
    }

    /** Waits for the readers of the output. After a signal, it gives up on one that takes nothing for the grace. */
    void flush(JobOutput output, StopSignals signals) throws InterruptedException {
        long start = System.nanoTime();
        output.flush(idle -> signals.received()
                && System.nanoTime() - start >= LEAST_FOR_OUTPUT.toNanos()
                && (signals.repeated()
                        || (idle.compareTo(afterRequest) >= 0 && idle.compareTo(LEAST_FOR_OUTPUT) >= 0)));
    }

    private static String running(Collection<Process> ranks) {
        long count = ranks.stream().filter(Process::isAlive).count();
        return count + (count == 1 ? " rank" : " ranks");
    }
}
