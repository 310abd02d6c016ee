package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the rank whose failure made the others fail.
 *
 * <p>The order of exits does not show it: a rank that throws inside try-with-resources first leaves the job, and the
 * ranks that needed it may fail and exit before it does. So the search starts at the first failed rank to have left, and
 * follows each exception that names a peer. A rank that throws may also wait in a collective {@code close} on its way
 * out, which the others see as a deadlock or a disagreement. Such an error gives way to that rank's exception.
 *
 * @param cause the first failure, as far as is known
 * @param suspects the ranks whose exit is not known yet, and could turn out to be the cause
 */
record RootCause(RankExit cause, List<Integer> suspects, List<RankExit> exits) {
    private static final int MOST_OTHERS = 3;

    /**
     * @param exits in the order of exit; at least one has failed
     * @param departures ranks in the order that they left the job
     */
    static RootCause of(Collection<RankExit> exits, List<Integer> departures) {
        Map<Integer, RankExit> ended = new LinkedHashMap<>();
        exits.forEach(exit -> ended.put(exit.rank(), exit));
        Set<Integer> order = new LinkedHashSet<>(departures);
        order.addAll(ended.keySet());
        List<Integer> suspects = new ArrayList<>();
        for (int rank : order) {
            RankExit first = ended.get(rank);
            if (first == null) {
                suspects.add(rank);
            } else if (first.failed()) {
                RankExit cause = origin(first, ended);
                if (cause.peer() == FailureReport.ANY_PEER) {
                    cause = exits.stream()
                            .filter(exit -> exit.peer() == FailureReport.BEFORE_PEERS)
                            .findFirst()
                            .orElse(cause);
                } else if (cause.peer() >= 0 && !ended.containsKey(cause.peer())) {
                    suspects.add(cause.peer());
                }
                return new RootCause(cause, suspects, List.copyOf(exits));
            }
        }
        throw new IllegalArgumentException("No rank has failed.");
    }

    /** Returns the suspects among the ranks that still run. Others are of another job, or never came into this one. */
    List<Integer> awaited(BitSet running) {
        return suspects.stream().filter(running::get).toList();
    }

    boolean certain(BitSet running) {
        return awaited(running).isEmpty() && (cause.peer() != FailureReport.ANY_PEER || running.isEmpty());
    }

    private static RankExit origin(RankExit start, Map<Integer, RankExit> ended) {
        Set<Integer> seen = new HashSet<>();
        RankExit origin = start;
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
        Set<String> reported = new HashSet<>(Set.of(cause.description()));
        for (RankExit other : exits) {
            if (other.rank() == cause.peer() && !other.failed()) {
                text.append(line(other, " while rank " + cause.rank() + " still needed it"));
            } else if (other.thrown() != null
                    && other.peer() < 0
                    && reported.size() <= MOST_OTHERS
                    && reported.add(other.description())) {
                text.append("tutti: later, rank " + other.rank() + " " + other.description() + "\n");
            }
        }
        return text.toString();
    }

    private static String line(RankExit exit, String more) {
        return "tutti: rank " + exit.rank() + " " + exit.description() + more + "\n";
    }
}
