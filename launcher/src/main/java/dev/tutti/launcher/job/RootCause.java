package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the cause of a job's failure from its echoes.
 *
 * <p>The order of exits does not: a rank that throws inside try-with-resources first leaves the job, and the ranks that
 * needed it may fail and exit before it does. So the search starts at the first failed rank to have left, and follows
 * each exception that names a peer.
 *
 * @param cause the first failure, as far as is known
 * @param certain whether no rank that still runs could take the blame from it
 */
record RootCause(RankExit cause, boolean certain, List<RankExit> endings) {
    private static final int MOST_OTHERS = 3;

    /**
     * @param endings in the order of exit; at least one has failed
     * @param departures ranks in the order that they left the job
     */
    static RootCause of(Collection<RankExit> endings, List<Integer> departures) {
        Map<Integer, RankExit> ended = new LinkedHashMap<>();
        endings.forEach(ending -> ended.put(ending.rank(), ending));
        Set<Integer> order = new LinkedHashSet<>(departures);
        order.addAll(ended.keySet());
        boolean certain = true;
        for (int rank : order) {
            RankExit first = ended.get(rank);
            if (first == null) {
                certain = false;
            } else if (first.failed()) {
                RankExit cause = origin(first, ended);
                certain &= cause.peer() == FailureReport.NO_PEER || ended.containsKey(cause.peer());
                return new RootCause(cause, certain, List.copyOf(endings));
            }
        }
        throw new IllegalArgumentException("No rank has failed.");
    }

    private static RankExit origin(RankExit echo, Map<Integer, RankExit> ended) {
        Set<Integer> seen = new HashSet<>();
        RankExit origin = echo;
        while (seen.add(origin.rank())) {
            RankExit peer = ended.get(origin.peer());
            if (peer == null || !peer.failed()) {
                break;
            }
            origin = peer;
        }
        return origin;
    }

    /** Returns the cause's stack trace, and the summary. */
    String report() {
        return (cause.thrown() == null ? "" : cause.thrown().stackTrace()) + summary();
    }

    /** Returns the cause, and a few failures that do not merely repeat it. */
    String summary() {
        StringBuilder text = new StringBuilder(line(cause, ""));
        Set<String> told = new HashSet<>(Set.of(cause.how()));
        for (RankExit other : endings) {
            if (other.rank() == cause.peer() && !other.failed()) {
                text.append(line(other, " while rank " + cause.rank() + " still needed it"));
            } else if (other.thrown() != null
                    && other.peer() == FailureReport.NO_PEER
                    && told.size() <= MOST_OTHERS
                    && told.add(other.how())) {
                text.append("tutti: later, rank " + other.rank() + " " + other.how() + "\n");
            }
        }
        return text.toString();
    }

    private static String line(RankExit ending, String more) {
        return "tutti: rank " + ending.rank() + " " + ending.how() + more + "\n";
    }
}
