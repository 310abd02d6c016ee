package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.status.StatusMessage.Answer;
import dev.tutti.runtime.status.StatusMessage.Deadlock;
import dev.tutti.runtime.status.StatusMessage.Question;
import dev.tutti.runtime.status.StatusMessage.Report;
import dev.tutti.runtime.status.StatusMessage.ReportWanted;
import dev.tutti.runtime.status.StatusMessage.Stalled;
import dev.tutti.runtime.status.StatusMessage.Warning;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The coordinator's part in explaining a hang. When a rank stalls, it asks all for their snapshots and compares them.
 * It also makes the job's report. Its threads exist only while there is work.
 */
public final class JobMonitor {
    /** How the monitor reaches the ranks. */
    public interface Ranks {
        int size();

        /** Returns what to report of a rank that cannot be asked. */
        Optional<Snapshot> absence(int rank);

        void send(int rank, byte[] message);
    }

    private static final int MOST_ASKED = 64;

    /** Longer than a waiting thread sleeps, so that each looks again between two snapshots. */
    private static final long PAUSE_MILLIS = 300;

    private static final long WARN_NANOS = 4_000_000_000L;

    /** Searching a JVM's threads stops them all, so a long standstill is examined ever more rarely, down to this. */
    private static final long LONGEST_PROOF_INTERVAL_NANOS = 60_000_000_000L;

    private final Ranks ranks;
    private final long caller;
    private final SnapshotQuery query;
    private final OnDemandThread examiner = new OnDemandThread("tutti-monitor", this::examine);
    private final OnDemandThread reporter = new OnDemandThread("tutti-report", this::sendReports);

    /** The latest request of each rank that wants a report. Guarded by itself. */
    private final Map<Integer, Long> wanted = new HashMap<>();

    /** Tells a new request from one that is repeated. Guarded by {@link #wanted}. */
    private final long[] latestWanted;

    /** What the last snapshots showed to be of interest. */
    private volatile List<Long> communicators = List.of();

    // Only the examiner touches these.
    private List<Integer> receivers = List.of();
    private List<Snapshot> still = List.of();
    private long stillSince;
    private long nextProof;
    private boolean warned;

    /** {@code caller} is the id of a thread that only waits for a job of thread ranks to end, or 0. */
    public JobMonitor(Ranks ranks, long caller) {
        this.ranks = ranks;
        this.caller = caller;
        query = new SnapshotQuery(ranks);
        latestWanted = new long[ranks.size()];
    }

    /** Takes a rank's message, and does not block. */
    public void receive(int rank, byte[] message) throws ProtocolException {
        switch (StatusCodec.decode(message, ranks.size())) {
            case Stalled _ -> examiner.request();
            case Answer answer -> query.answered(rank, answer);
            case ReportWanted request -> {
                synchronized (wanted) {
                    if (request.id() > latestWanted[rank]) {
                        latestWanted[rank] = request.id();
                        wanted.put(rank, request.id());
                    }
                }
                reporter.request();
            }
            default -> throw StatusDecoder.malformed();
        }
    }

    /** Asks the ranks for the report. */
    public JobStatus status() {
        List<Snapshot> first = ask(communicators, List.of(), true);
        List<Long> inUse = inUse(first);
        boolean allAnswer = first.stream().noneMatch(rank -> rank.state() == JobStatus.State.NOT_ANSWERING);
        return ReportBuilder.of(allAnswer && !communicators.containsAll(inUse) ? ask(inUse, List.of(), true) : first);
    }

    /** Waits for its threads. No rank may be left to ask. */
    public void close() {
        examiner.close();
        reporter.close();
    }

    private void sendReports() {
        Map<Integer, Long> requests;
        synchronized (wanted) {
            requests = Map.copyOf(wanted);
            wanted.clear();
        }
        if (!requests.isEmpty()) {
            JobStatus status = status();
            requests.forEach((rank, id) -> send(rank, new Report(id, status)));
        }
    }

    private void examine() {
        List<Snapshot> snapshots = ask(communicators, receivers, false);
        List<Disagreements.Verdict> verdicts = Disagreements.find(snapshots, receivers);
        if (verdicts.isEmpty() && widen(snapshots)) {
            snapshots = ask(communicators, receivers, false);
            verdicts = Disagreements.find(snapshots, receivers);
        }
        verdicts.forEach(verdict -> send(verdict.rank(), verdict.message()));
        if (verdicts.isEmpty() && Quiescence.allWait(snapshots)) {
            examineStandstill(snapshots);
        } else {
            still = List.of();
        }
        Threads.pause(PAUSE_MILLIS);
    }

    /** Notes what the next question must ask about, and returns whether any of that is new. */
    private boolean widen(List<Snapshot> snapshots) {
        List<Long> inUse = inUse(snapshots);
        List<Integer> receiving = IntStream.range(0, snapshots.size())
                .filter(rank -> snapshots.get(rank).waits().stream()
                        .anyMatch(call ->
                                call.needs().stream().anyMatch(need -> Disagreements.isNamedReceive(call, need))))
                .limit(MOST_ASKED)
                .boxed()
                .toList();
        boolean wider = !communicators.containsAll(inUse) || !receivers.containsAll(receiving);
        communicators = inUse;
        receivers = receiving;
        return wider;
    }

    private static List<Long> inUse(List<Snapshot> snapshots) {
        Stream<Long> awaited = snapshots.stream()
                .flatMap(rank -> rank.waits().stream())
                .flatMap(call -> call.needs().stream())
                .map(WaitDependency::communicator);
        Stream<Long> pending = snapshots.stream()
                .flatMap(rank -> rank.logs().stream())
                .filter(log -> !log.pending().isEmpty())
                .map(CallLog::communicator);
        return Stream.concat(pending, awaited).distinct().limit(MOST_ASKED).toList();
    }

    private void examineStandstill(List<Snapshot> snapshots) {
        long now = System.nanoTime();
        if (still.isEmpty() || !Quiescence.between(still, snapshots)) {
            still = snapshots;
            stillSince = now;
            nextProof = now;
            warned = false;
        }
        if (now - nextProof >= 0) {
            nextProof = now + Math.min((now - stillSince) / 2, LONGEST_PROOF_INTERVAL_NANOS);
            if (failIfDeadlocked()) {
                still = List.of();
                return;
            }
        }
        if (!warned && now - stillSince >= WARN_NANOS) {
            warned = true;
            List<Snapshot> detailed = ask(communicators, List.of(), true);
            if (Quiescence.between(still, detailed)) {
                String text = "All ranks wait, and nothing moves. Another thread may yet end the wait.\n"
                        + ReportBuilder.of(detailed);
                present(detailed).limit(1).forEach(rank -> send(rank, new Warning(text)));
            }
        }
    }

    /**
     * Takes two more snapshots. If all three are equal, nothing moved at the instant between the first two rounds, and
     * every waiting thread has looked since. A thread that calls and ends before the search changes the last snapshot.
     */
    private boolean failIfDeadlocked() {
        Threads.pause(PAUSE_MILLIS);
        List<Snapshot> second = ask(communicators, List.of(), false);
        if (!Quiescence.between(still, second) || !Quiescence.needsAnotherCall(second)) {
            return false;
        }
        Map<Long, List<Integer>> byJvm = new HashMap<>();
        present(second)
                .forEach(rank -> byJvm.computeIfAbsent(
                                second.get(rank).counters().jvm(), _ -> new ArrayList<>())
                        .add(rank));
        List<Answer> searches = query.ask((rank, round) -> {
            List<Integer> local = byJvm.getOrDefault(second.get(rank).counters().jvm(), List.of());
            return local.isEmpty() || local.getFirst() != rank
                    ? new Question(round, List.of(), List.of(), false, 0, List.of())
                    : new Question(round, List.of(), List.of(), false, local.size(), waitingThreads(second, local));
        });
        // A job that is past a stated limit is not left to hang for the sake of an idle pool or timer.
        boolean full = second.stream().anyMatch(rank -> rank.counters().full());
        if (!byJvm.values().stream()
                .map(local -> searches.get(local.getFirst()).others())
                .allMatch(others ->
                        others == OtherCallers.Found.NONE || (full && others == OtherCallers.Found.IDLE_DAEMONS))) {
            return false;
        }
        Threads.pause(PAUSE_MILLIS);
        List<Snapshot> third = ask(communicators, List.of(), true);
        if (!Quiescence.between(still, third) || !Quiescence.needsAnotherCall(third)) {
            return false;
        }
        String text =
                "Deadlock: all ranks wait, and no thread is left that could end the wait.\n" + ReportBuilder.of(third);
        present(third)
                .forEach(rank ->
                        send(rank, new Deadlock(third.get(rank).counters().activity(), text)));
        return true;
    }

    private List<Long> waitingThreads(List<Snapshot> snapshots, List<Integer> local) {
        Stream<Long> waiting = local.stream()
                .flatMap(rank -> snapshots.get(rank).waits().stream())
                .map(Snapshot.Call::threadId);
        return Stream.concat(Stream.of(caller), waiting).toList();
    }

    private static IntStream present(List<Snapshot> snapshots) {
        return IntStream.range(0, snapshots.size())
                .filter(rank -> !snapshots.get(rank).isGone());
    }

    private List<Snapshot> ask(List<Long> logs, List<Integer> framesTo, boolean withSources) {
        return query.ask((_, round) -> new Question(round, logs, framesTo, withSources, 0, List.of())).stream()
                .map(Answer::snapshot)
                .toList();
    }

    private void send(int rank, StatusMessage message) {
        ranks.send(rank, StatusCodec.encode(message));
    }
}
