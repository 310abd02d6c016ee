package dev.tutti;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes a {@link JobStatus} for people. */
final class StatusText {
    private static final int MOST_GROUPS = 32;
    private static final int MOST_RANGES = 16;

    private StatusText() {}

    static String of(JobStatus status) {
        Map<String, List<JobStatus.Rank>> alike = new LinkedHashMap<>();
        for (JobStatus.Rank rank : status.ranks()) {
            alike.computeIfAbsent(describe(rank, false), _ -> new ArrayList<>()).add(rank);
        }
        // Where not all fit, the ranks that do not wait are the likelier cause.
        List<List<JobStatus.Rank>> shown = alike.values().stream()
                .sorted(Comparator.comparing(group -> group.getFirst().state() == JobStatus.State.WAITING))
                .limit(MOST_GROUPS)
                .sorted(Comparator.comparingInt(group -> group.getFirst().rank()))
                .toList();
        StringJoiner lines = new StringJoiner("\n");
        for (List<JobStatus.Rank> group : shown) {
            lines.add(names(group) + (group.size() == 1 ? ": " : ": each ") + describe(group.getFirst(), true));
        }
        int omitted =
                status.ranks().size() - shown.stream().mapToInt(List::size).sum();
        if (omitted > 0) {
            lines.add("and " + omitted + " more ranks");
        }
        status.findings().forEach(lines::add);
        return lines.toString();
    }

    /** Leaves out threads and times unless {@code fully}, since those differ among ranks that do the same. */
    private static String describe(JobStatus.Rank rank, boolean fully) {
        StringBuilder text = new StringBuilder(
                switch (rank.state()) {
                    case NOT_JOINED -> "has not joined";
                    case JOINING -> "is joining";
                    case COMPUTING -> "computes, or waits outside Tutti";
                    case WAITING -> "waits";
                    case NOT_ANSWERING -> "does not answer";
                    case LEFT -> "has left the job";
                    case FAILED -> "has failed";
                });
        if (!rank.detail().isEmpty()) {
            text.append(" (").append(rank.detail()).append(')');
        }
        for (JobStatus.Call call : rank.pending()) {
            boolean request = call.thread().isEmpty();
            text.append(request ? "\n  a request for " : "\n  for ").append(call.description());
            if (fully && !request) {
                text.append(", since ").append(call.millis() / 1000).append(" s");
            }
            if (!call.source().isEmpty()) {
                text.append("\n    at ").append(call.source());
            }
        }
        for (JobStatus.Unmatched message : rank.unmatched()) {
            text.append("\n  not received: " + message.bytes() + " B from rank " + message.source() + " with tag "
                    + message.tag() + " on " + message.communicator());
        }
        if (!rank.lastCollectives().isEmpty()) {
            text.append("\n  last collectives: ").append(String.join("; ", rank.lastCollectives()));
        }
        return text.toString();
    }

    private static String names(List<JobStatus.Rank> group) {
        StringJoiner ranges = new StringJoiner(", ", group.size() == 1 ? "rank " : "ranks ", "");
        int next = 0;
        for (int count = 0; next < group.size() && count < MOST_RANGES; count++) {
            int first = group.get(next++).rank();
            int last = first;
            while (next < group.size() && group.get(next).rank() == last + 1) {
                last = group.get(next++).rank();
            }
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return ranges + (next < group.size() ? " and " + (group.size() - next) + " more" : "");
    }
}
