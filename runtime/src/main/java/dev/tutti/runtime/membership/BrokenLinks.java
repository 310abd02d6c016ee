package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reports of ranks that reach the coordinator but not each other. One end of each such link has to go. The rank
 * that was reported is asked whether it still makes progress. If it does not, it goes; if it does, the higher of the
 * two goes, so that it does not matter which of them noticed first.
 */
final class BrokenLinks {
    private static final long NOT_ASKED = -1;

    private static final class Report {
        final int reporter;
        final int reported;
        final String reason;
        long askedAt = NOT_ASKED;
        boolean answered;

        Report(int reporter, int reported, String reason) {
            this.reporter = reporter;
            this.reported = reported;
            this.reason = reason;
        }

        Verdict against(int rank) {
            return Verdict.failed(
                    rank,
                    Verdict.Cause.LOST,
                    "was put out of the job: rank " + reporter + " could not reach rank " + reported + " (" + reason
                            + ")");
        }
    }

    private final List<Report> reports = new ArrayList<>();

    void report(int reporter, int reported, String reason) {
        for (Report old : reports) {
            if (old.reporter == reporter && old.reported == reported) {
                return;
            }
        }
        if (reporter != reported) {
            reports.add(new Report(reporter, reported, reason));
        }
    }

    void progressConfirmed(int rank) {
        for (Report report : reports) {
            report.answered |= report.reported == rank && report.askedAt != NOT_ASKED;
        }
    }

    /** Drops the reports that a rank's departure has settled. */
    void dropThoseOf(BitSet departing) {
        for (int i = reports.size() - 1; i >= 0; i--) {
            if (departing.get(reports.get(i).reporter) || departing.get(reports.get(i).reported)) {
                reports.remove(i);
            }
        }
    }

    /** Sends the progress checks that are due, and returns the verdict on the first report that is decided, if any. */
    @Nullable
    Verdict decide(long now, HeartbeatTimeouts timeouts, BitSet connected, FailureDetector.Network network) {
        for (Report report : reports) {
            if (report.answered) {
                return report.against(Math.max(report.reporter, report.reported));
            } else if (report.askedAt != NOT_ASKED && now - report.askedAt >= timeouts.reply()) {
                return report.against(report.reported);
            } else if (report.askedAt == NOT_ASKED && connected.get(report.reported)) {
                network.send(report.reported, ControlMessage.ofNumbers(Kind.PROGRESS_CHECK, report.reported));
                report.askedAt = now;
            }
        }
        return null;
    }
}
