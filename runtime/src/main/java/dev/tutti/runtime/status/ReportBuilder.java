package dev.tutti.runtime.status;

import dev.tutti.Communicator;
import dev.tutti.JobStatus;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes the job's report of its ranks' snapshots. */
final class ReportBuilder {
    private static final int MOST_FINDINGS = 16;
    private static final int MOST_RANKS = 16;
    private static final int LAST_CALLS = 3;
    private static final int MOST_LOGS = 4;

    /** The snapshots are not of one instant, so shorter waits can seem to form a cycle in a job that moves. */
    private static final long CYCLE_MILLIS = 200;

    private record Place(long communicator, CallLog.Pending call) {}

    private final List<Snapshot> ranks;
    private final Set<String> findings = new LinkedHashSet<>();
    private final Map<Place, List<Integer>> absent = new HashMap<>();

    private ReportBuilder(List<Snapshot> ranks) {
        this.ranks = ranks;
    }

    static JobStatus of(List<Snapshot> ranks) {
        return new ReportBuilder(ranks).report();
    }

    private JobStatus report() {
        Disagreements.byCommunicator(ranks.stream().map(Snapshot::logs).toList())
                .values()
                .forEach(logs -> Disagreements.between(logs).ifPresent(findings::add));
        IntStream.range(0, ranks.size()).forEach(this::findNearMisses);
        List<Integer> cycle = cycle(ranks.stream().map(this::certainlyAwaited).toList());
        List<JobStatus.Rank> described =
                IntStream.range(0, ranks.size()).mapToObj(this::describe).toList();
        List<String> shown =
                new ArrayList<>(findings.stream().limit(MOST_FINDINGS).toList());
        if (!cycle.isEmpty()) {
            String path = cycle.stream().limit(MOST_RANKS).map(String::valueOf).collect(Collectors.joining(" -> "));
            shown.add("These ranks wait in a cycle: " + path + (cycle.size() > MOST_RANKS ? " -> ... -> " : " -> ")
                    + cycle.getFirst() + ".");
        }
        return new JobStatus(described, cycle, shown);
    }

    private JobStatus.Rank describe(int rank) {
        Snapshot snapshot = ranks.get(rank);
        return new JobStatus.Rank(
                rank,
                snapshot.state(),
                snapshot.detail(),
                snapshot.calls().stream()
                        .map(call -> new JobStatus.Call(
                                call.description(),
                                awaited(snapshot, call),
                                call.thread(),
                                call.source(),
                                call.millis()))
                        .toList(),
                snapshot.unmatched().stream().map(Snapshot.Unmatched::message).toList(),
                snapshot.logs().stream()
                        .filter(log -> log.count() > 0)
                        .limit(MOST_LOGS)
                        .map(ReportBuilder::lastCalls)
                        .toList());
    }

    private static String lastCalls(CallLog log) {
        return LongStream.range(Math.max(log.first(), log.count() - LAST_CALLS), log.count())
                        .mapToObj(log::describe)
                        .collect(Collectors.joining(", "))
                + " on " + log.name() + (log.state() == CallLog.State.CLOSED ? " (closed)" : "");
    }

    private List<Integer> awaited(Snapshot snapshot, Snapshot.Call call) {
        SortedSet<Integer> awaited = new TreeSet<>();
        for (WaitDependency need : call.needs()) {
            CallLog log = need.kind() == WaitDependency.Kind.COLLECTIVE ? snapshot.log(need.communicator()) : null;
            List<Integer> late = log == null || log.pending().isEmpty() ? List.of() : absentFrom(log);
            awaited.addAll(late.isEmpty() ? need.ranks() : late);
        }
        return awaited.stream().limit(MOST_RANKS).toList();
    }

    private List<Integer> absentFrom(CallLog log) {
        return absent.computeIfAbsent(
                new Place(log.communicator(), log.pending().getFirst()), place -> {
                    List<Integer> late = Quiescence.absentFrom(ranks, log, place.call());
                    if (!late.isEmpty()) {
                        findings.add("The " + form(place.call()) + " call of "
                                + log.describe(place.call().number()) + " on " + log.name() + " has not been made by "
                                + RankList.of(late) + ".");
                    }
                    return late.stream().limit(MOST_RANKS).toList();
                });
    }

    private static String form(CallLog.Pending call) {
        return switch (call.form()) {
            case BLOCKING -> "blocking";
            case NON_BLOCKING -> "non-blocking";
            case PERSISTENT -> "persistent";
        };
    }

    private List<Integer> certainlyAwaited(Snapshot snapshot) {
        return snapshot.waits().stream()
                .filter(call -> call.waitsForAll() && call.millis() >= CYCLE_MILLIS)
                .flatMap(call -> awaited(snapshot, call).stream())
                .toList();
    }

    /** Finds receives beside a message that differs in only one of tag, sender and communicator. */
    private void findNearMisses(int rank) {
        Snapshot snapshot = ranks.get(rank);
        List<WaitDependency> receives = snapshot.calls().stream()
                .flatMap(call -> call.needs().stream())
                .filter(need -> need.kind() == WaitDependency.Kind.RECEIVE)
                .toList();
        for (WaitDependency need : receives) {
            for (Snapshot.Unmatched kept : snapshot.unmatched()) {
                JobStatus.Unmatched message = kept.message();
                boolean sameTag = need.tag() == message.tag() || need.tag() == Communicator.ANY_TAG;
                boolean sameSender = need.ranks().isEmpty() || need.ranks().contains(message.source());
                boolean sameCommunicator = need.communicator() == kept.communicator();
                if (sameSender ? sameTag != sameCommunicator : sameTag && sameCommunicator) {
                    findings.add("Rank " + rank + " waits for "
                            + (need.tag() == Communicator.ANY_TAG ? "any tag" : "tag " + need.tag()) + " from "
                            + (need.ranks().isEmpty() ? "any rank" : RankList.of(need.ranks()))
                            + "; a message with tag " + message.tag() + " from rank " + message.source() + " is waiting"
                            + (sameCommunicator ? "." : " on another communicator, " + message.communicator() + "."));
                    break;
                }
            }
        }
    }

    /** Searches depth first, with no recursion: a path may hold every rank. */
    private static List<Integer> cycle(List<List<Integer>> edges) {
        int[] followed = new int[edges.size()];
        BitSet onPath = new BitSet();
        Deque<Integer> path = new ArrayDeque<>();
        for (int start = 0; start < edges.size(); start++) {
            path.addLast(start);
            onPath.set(start);
            while (!path.isEmpty()) {
                int rank = path.getLast();
                if (followed[rank] == edges.get(rank).size()) {
                    onPath.clear(path.removeLast());
                    continue;
                }
                int next = edges.get(rank).get(followed[rank]++);
                if (onPath.get(next)) {
                    return path.stream().dropWhile(earlier -> earlier != next).toList();
                }
                path.addLast(next);
                onPath.set(next);
            }
        }
        return List.of();
    }
}
