package dev.tutti.runtime.status;

import dev.tutti.runtime.collective.CollectiveLog;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.status.StatusMessage.Disagreement;
import dev.tutti.runtime.status.StatusMessage.SenderClosed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the mistakes that the ranks' logs prove, whatever else the ranks go on to do. */
final class Disagreements {
    static final String RULE = "All ranks must make the same collective calls in the same order.";

    /** What one rank must be told. */
    record Verdict(int rank, StatusMessage message) {}

    private Disagreements() {}

    /** The snapshots answer a question with those {@code receivers}. */
    static List<Verdict> find(List<Snapshot> ranks, List<Integer> receivers) {
        List<Verdict> verdicts = new ArrayList<>();
        grouped(ranks.stream().map(Snapshot::logs).toList()).forEach((communicator, logs) -> {
            long end = comparable(logs);
            Optional<String> mistake = between(logs, end).or(() -> closedEarly(logs, end));
            logs.forEach((rank, log) -> {
                if (mistake.isPresent() && !log.pending().isEmpty()) {
                    verdicts.add(new Verdict(rank, new Disagreement(communicator, mistake.get())));
                }
            });
        });
        for (int place = 0; place < receivers.size(); place++) {
            findClosedSenders(ranks, receivers.get(place), place, verdicts);
        }
        return verdicts;
    }

    /** Returns the logs by communicator and then by rank, without the communicators that have failed on any rank. */
    static SortedMap<Long, SortedMap<Integer, CallLog>> byCommunicator(List<List<CallLog>> byRank) {
        SortedMap<Long, SortedMap<Integer, CallLog>> all = grouped(byRank);
        all.values().removeIf(logs -> comparable(logs) != Long.MAX_VALUE);
        return all;
    }

    /**
     * Returns how many calls must be alike. A rank that runs ahead can fail a communicator from a later call on, and the
     * calls before that stay pending on ranks that know of the failure.
     */
    private static long comparable(SortedMap<Integer, CallLog> logs) {
        return logs.values().stream()
                .filter(log -> log.state() == CallLog.State.FAILED)
                .mapToLong(log -> log.pending().stream()
                        .mapToLong(call -> call.number() + 1)
                        .max()
                        .orElse(0))
                .max()
                .orElse(Long.MAX_VALUE);
    }

    private static SortedMap<Long, SortedMap<Integer, CallLog>> grouped(List<List<CallLog>> byRank) {
        SortedMap<Long, SortedMap<Integer, CallLog>> all = new TreeMap<>();
        for (int rank = 0; rank < byRank.size(); rank++) {
            for (CallLog log : byRank.get(rank)) {
                all.computeIfAbsent(log.communicator(), _ -> new TreeMap<>()).put(rank, log);
            }
        }
        return all;
    }

    /** Words the earliest call in which the ranks' logs of one communicator differ. */
    static Optional<String> between(SortedMap<Integer, CallLog> logs) {
        return between(logs, Long.MAX_VALUE);
    }

    private static Optional<String> between(SortedMap<Integer, CallLog> logs, long end) {
        Map<Long, Map.Entry<Integer, CallLog>> firstToCall = new HashMap<>();
        Map<Long, Map.Entry<Integer, CallLog>> firstWithCount = new HashMap<>();
        long earliest = end;
        String found = null;
        for (Map.Entry<Integer, CallLog> own : logs.entrySet()) {
            CallLog log = own.getValue();
            for (long number = log.first(); number < Math.min(log.count(), earliest); number++) {
                Map.Entry<Integer, CallLog> other = firstToCall.putIfAbsent(number, own);
                if (other != null && !CollectiveLog.agree(other.getValue().signature(number), log.signature(number))) {
                    earliest = number;
                    found = "Rank " + other.getKey() + " called "
                            + other.getValue().describe(number) + " where rank " + own.getKey() + " called "
                            + log.describe(number) + ", on " + log.name() + ". " + RULE;
                }
            }
            Map.Entry<Integer, CallLog> peer = firstWithCount.putIfAbsent(log.count(), own);
            if (found == null
                    && log.count() <= end
                    && peer != null
                    && peer.getValue().hash() != log.hash()) {
                found = "Ranks " + peer.getKey() + " and " + own.getKey() + " made different collective calls on "
                        + log.name() + ", before their last " + log.last().size() + ". " + RULE;
            }
        }
        return Optional.ofNullable(found);
    }

    private static Optional<String> closedEarly(SortedMap<Integer, CallLog> logs, long end) {
        Optional<Map.Entry<Integer, CallLog>> closer = logs.entrySet().stream()
                .filter(entry -> entry.getValue().state() == CallLog.State.CLOSED
                        && entry.getValue().count() < end)
                .min((one, other) ->
                        Long.compare(one.getValue().count(), other.getValue().count()));
        if (closer.isEmpty()) {
            return Optional.empty();
        }
        long count = closer.get().getValue().count();
        return logs.entrySet().stream()
                .filter(entry -> entry.getValue().count() > count)
                .findFirst()
                .map(caller -> "Rank " + closer.get().getKey() + " closed "
                        + caller.getValue().name() + " where rank " + caller.getKey() + " called "
                        + caller.getValue().describe(count) + ". " + RULE);
    }

    private static void findClosedSenders(List<Snapshot> ranks, int receiver, int place, List<Verdict> verdicts) {
        for (Snapshot.Call call : ranks.get(receiver).waits()) {
            for (WaitDependency need : call.needs()) {
                if (!isNamedReceive(call, need)) {
                    continue;
                }
                int sender = need.ranks().getFirst();
                CallLog log = ranks.get(sender).log(need.communicator());
                List<Long> frames = ranks.get(sender).framesSentTo();
                if (log != null
                        && log.state() == CallLog.State.CLOSED
                        && place < frames.size()
                        && frames.get(place) >= 0) {
                    String text = "Rank " + receiver + " waits for " + call.description() + ", but rank " + sender
                            + " has closed that communicator without sending it.";
                    verdicts.add(new Verdict(
                            receiver, new SenderClosed(need.communicator(), sender, frames.get(place), text)));
                }
            }
        }
    }

    /** Returns whether a call cannot end without a message from one rank. */
    static boolean isNamedReceive(Snapshot.Call call, WaitDependency need) {
        return call.waitsForAll()
                && need.kind() == WaitDependency.Kind.RECEIVE
                && need.ranks().size() == 1;
    }
}
