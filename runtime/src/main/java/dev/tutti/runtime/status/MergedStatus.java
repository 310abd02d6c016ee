package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.JobStatus.State;
import dev.tutti.runtime.progress.RankList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes one report of a job that has grown, from those of its domains. It names each rank by its number in the job. */
public final class MergedStatus {
    /** The most telling first. A rank that waits in one domain seems to compute in the others, or has left them. */
    private static final List<State> PRECEDENCE = List.of(
            State.WAITING,
            State.JOINING,
            State.NOT_ANSWERING,
            State.COMPUTING,
            State.FAILED,
            State.NOT_JOINED,
            State.LEFT);

    /** The newest so many domains have their ranks listed. */
    private static final int MOST_LISTED = 8;

    /**
     * One domain.
     *
     * @param numbers those in the job of its ranks; -1 for a rank of another job
     */
    public record Part(List<Integer> numbers, Supplier<JobStatus> status) {}

    private MergedStatus() {}

    /** Asks all domains at once, since each may wait for a rank that does not answer. The job's first comes first. */
    public static JobStatus of(List<Part> parts) {
        Executor threads = Thread.ofPlatform().daemon().name("tutti-report")::start;
        List<CompletableFuture<JobStatus>> reports = parts.stream()
                .map(part -> CompletableFuture.supplyAsync(part.status(), threads))
                .toList();
        Map<Integer, JobStatus.Rank> ranks = new TreeMap<>();
        List<Integer> cycle = List.of();
        List<String> findings = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            List<Integer> numbers = parts.get(i).numbers();
            JobStatus report = reports.get(i).join();
            for (JobStatus.Rank rank : report.ranks()) {
                ranks.merge(numbers.get(rank.rank()), renumbered(rank, numbers), MergedStatus::merged);
            }
            if (cycle.isEmpty()) {
                cycle = renumbered(report.cycle(), numbers);
            }
            if (i == 0) {
                findings.addAll(report.findings());
            } else if (i >= parts.size() - MOST_LISTED || !report.findings().isEmpty()) {
                findings.add(heading(numbers, !report.findings().isEmpty()));
                report.findings().forEach(finding -> findings.add("  " + finding));
            }
        }
        ranks.remove(-1);
        return new JobStatus(List.copyOf(ranks.values()), cycle, findings);
    }

    private static String heading(List<Integer> numbers, boolean hasFindings) {
        List<String> names = numbers.stream()
                .map(number -> number < 0 ? "one of another job" : number.toString())
                .toList();
        return "A grow or spawn has joined the job's " + RankList.of(names) + ", as its ranks 0 to "
                + (numbers.size() - 1) + (hasFindings ? ". By those numbers:" : ".");
    }

    private static JobStatus.Rank renumbered(JobStatus.Rank rank, List<Integer> numbers) {
        return new JobStatus.Rank(
                numbers.get(rank.rank()),
                rank.state(),
                rank.detail(),
                rank.pending().stream()
                        .map(call -> new JobStatus.Call(
                                call.description(),
                                renumbered(call.waitsFor(), numbers),
                                call.thread(),
                                call.source(),
                                call.millis()))
                        .toList(),
                rank.unmatched().stream()
                        .map(message -> new JobStatus.Unmatched(
                                numbers.get(message.source()), message.tag(), message.bytes(), message.communicator()))
                        .toList(),
                rank.lastCollectives());
    }

    private static List<Integer> renumbered(List<Integer> ranks, List<Integer> numbers) {
        return ranks.stream().map(numbers::get).toList();
    }

    private static JobStatus.Rank merged(JobStatus.Rank older, JobStatus.Rank newer) {
        // A domain in which no thread waits may only repeat, as its detail, a wait in the other.
        boolean waitsInNewer = newer.state() == State.WAITING
                && older.pending().stream().allMatch(call -> call.thread().isEmpty());
        JobStatus.Rank telling =
                waitsInNewer || PRECEDENCE.indexOf(newer.state()) < PRECEDENCE.indexOf(older.state()) ? newer : older;
        return new JobStatus.Rank(
                telling.rank(),
                telling.state(),
                telling.detail(),
                both(older.pending(), newer.pending()),
                both(older.unmatched(), newer.unmatched()),
                both(older.lastCollectives(), newer.lastCollectives()));
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
