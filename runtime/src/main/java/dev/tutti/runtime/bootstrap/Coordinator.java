package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus.State;
import dev.tutti.runtime.bootstrap.names.NameMessage;
import dev.tutti.runtime.bootstrap.names.NameServer;
import dev.tutti.runtime.bootstrap.names.NameTable;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Member;
import dev.tutti.runtime.membership.Verdict;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.runtime.status.JobMonitor;
import dev.tutti.runtime.status.Snapshot;
import java.net.ProtocolException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one place that all ranks of a job talk to, whether they are threads or processes. It runs the allgathers of the
 * job's start, and holds the {@link FailureDetector} and the {@link JobMonitor}. Its monitor lock guards the detector.
 *
 * <p>A launcher's ranks may close and join again. Its coordinator then starts afresh, once all have gone.
 */
final class Coordinator implements Member.Standby {
    /** The process manager's part. It is called with the lock held, and must not block. */
    interface Manager {
        /** Takes a SPAWN, SPAWN_CANCELLED or COMMITTED. */
        void receive(int rank, ControlMessage message) throws ProtocolException;

        void departed(Verdict verdict);

        /** All ranks had gone, and one has come again. */
        void nextJobBegins();
    }

    private final int size;
    private final FailureDetector.Role role;
    private final FailureDetector.Network network;

    /** How the ranks' processes have ended, in that order. Null unless it serves one job after another. */
    private @Nullable Map<Integer, String> exits;

    // These are of the present job.
    private FailureDetector detector;
    private ModexCollector collector;
    private byte[] @Nullable [] finalLogs;
    private Checksums checksums = new Checksums();
    private String jobId = "";
    private @Nullable JobMonitor monitor;
    private @Nullable NameServer names;
    private int verdictsReported;

    private long waitingThread;
    private @Nullable Manager manager;
    private @Nullable NameTable nameTable;
    private boolean stopped;

    Coordinator(int size, FailureDetector.Role role, FailureDetector.Network network) {
        this.size = size;
        this.role = role;
        this.network = network;
        detector = new FailureDetector(size, role, Clock.SYSTEM, network);
        collector = new ModexCollector(size, network);
        finalLogs = new byte[size][];
    }

    int size() {
        return size;
    }

    /** Lets the ranks close and join again. */
    synchronized void serveSuccessiveJobs() {
        exits = new LinkedHashMap<>();
    }

    /** Returns what to tell a rank that calls, or nothing if it may connect. It may be the first of the next job. */
    synchronized Optional<ControlMessage> turnAway(int rank) {
        if (detector.admits(rank)) {
            return Optional.empty();
        }
        Verdict verdict = detector.verdict(rank).orElse(null);
        if (verdict == null) {
            return refusal("that rank is in the job already. Give each process a number of its own, and close one job"
                    + " before joining the next. " + RankConnection.AS_NEWCOMER);
        }
        if (role == FailureDetector.Role.SOLE && exits == null) {
            return refusal("that rank has come and gone");
        }
        // Rank 0's coordinator closes when all have gone, and any process may have that number at the next.
        boolean closing = exits == null && detector.isFinished();
        if (!closing && (!verdict.isVoluntary() || (exits != null && exits.containsKey(rank)))) {
            return refusal("that rank has joined before, and the job has lost it. " + RankConnection.AS_NEWCOMER);
        }
        if (exits == null || !detector.isFinished() || stopped) {
            return Optional.of(ControlMessage.ofText(Kind.TRY_AGAIN, rank, ""));
        }
        startNextJob(exits);
        return Optional.empty();
    }

    /** Takes a rank's message. */
    void receive(int rank, ControlMessage message) throws ProtocolException {
        if (!hasCome(rank)) {
            // It was still on its way when the last job ended.
            return;
        }
        if (message.kind() == Kind.STATUS) {
            monitor().receive(rank, message.body());
            return;
        }
        synchronized (this) {
            if (message.kind() == Kind.ALLGATHER) {
                Modex values = new Modex(message.body(), 1);
                if (rank == 0 && jobId.isEmpty()) {
                    jobId = HostLayout.jobIdIn(values);
                }
                collector.publish(rank, values);
            } else if (message.kind() == Kind.FINAL_LOGS) {
                compareFinalLogs(rank, message.body());
            } else if (message.kind() == Kind.MISSING_RANKS) {
                network.send(rank, ControlMessage.ofText(Kind.MISSING_RANKS, rank, missingRanks()));
            } else if (message.kind() == Kind.NAME) {
                names().receive(rank, NameMessage.decode(message));
            } else if (isForManager(message.kind())) {
                if (manager != null) {
                    manager.receive(rank, message);
                }
            } else if (!detector.receive(rank, message)) {
                throw new ProtocolException("a message of kind " + message.kind());
            }
        }
    }

    synchronized void manage(Manager owner) {
        manager = owner;
        reportVerdicts();
    }

    synchronized NameTable nameTable() {
        if (nameTable == null) {
            nameTable = new NameTable();
        }
        return nameTable;
    }

    /** Has its ranks see the names of another coordinator's. No rank may have come yet. */
    synchronized void shareNames(NameTable table) {
        nameTable = table;
    }

    /** Sends a message to the rank that it names. */
    synchronized void send(ControlMessage message) {
        if (detector.isPresent(message.rank())) {
            network.send(message.rank(), message);
        }
    }

    /** Returns whether it has stopped, or a rank has gone and none is left. Those yet to come can then only fail. */
    synchronized boolean isDeserted() {
        return detector.isFinished()
                || (!detector.verdicts().isEmpty() && IntStream.range(0, size).noneMatch(detector::isPresent));
    }

    /** Returns the job's id; or "" before rank 0 has joined, and in a coordinator that has taken over. */
    synchronized String jobId() {
        return jobId;
    }

    /** Names the ranks that the allgather under way waits for, or returns "". */
    synchronized String missingRanks() {
        List<Integer> missing = IntStream.range(0, size)
                .filter(rank ->
                        !collector.hasPublished(rank) && detector.verdict(rank).isEmpty())
                .boxed()
                .toList();
        return missing.isEmpty() ? "" : RankList.of(missing);
    }

    /** Notes the thread that only waits for a job of thread ranks to end, and so cannot end a rank's wait. */
    synchronized void setWaitingThread(long threadId) {
        waitingThread = threadId;
    }

    synchronized long waitingThread() {
        return waitingThread;
    }

    /** Returns the monitor, which a job that never stalls does not need. */
    synchronized JobMonitor monitor() {
        if (monitor == null) {
            monitor = new JobMonitor(new MonitoredRanks(detector), waitingThread);
        }
        return monitor;
    }

    /** Waits for the monitor's threads if no rank is left. They take this lock, so the caller must not hold it. */
    void closeMonitorIfFinished() {
        JobMonitor started;
        synchronized (this) {
            started = detector.isFinished() ? monitor : null;
        }
        if (started != null) {
            started.close();
        }
    }

    synchronized Optional<Snapshot> absence(int rank) {
        return absence(detector, rank);
    }

    private synchronized Optional<Snapshot> absence(FailureDetector detector, int rank) {
        if (detector.isPresent(rank)) {
            return Optional.empty();
        }
        State state = detector.isExpected(rank) ? State.NOT_ANSWERING : State.NOT_JOINED;
        return Optional.of(detector.verdict(rank)
                .map(gone ->
                        gone.hasLeft() ? Snapshot.of(State.LEFT, "") : Snapshot.of(State.FAILED, "it " + gone.how()))
                .orElseGet(() -> Snapshot.of(state, "")));
    }

    // The rest is the detector's, under the lock.

    synchronized boolean admits(int rank) {
        return detector.admits(rank);
    }

    synchronized void connected(int rank) {
        detector.connected(rank);
    }

    synchronized void disconnected(int rank) {
        detector.disconnected(rank);
    }

    synchronized void probed(int rank, boolean refused) {
        detector.probed(rank, refused);
    }

    synchronized void exited(int rank, String how) {
        noteExit(rank, how);
        detector.exited(rank, how);
        reportVerdicts();
    }

    synchronized void programFailed(int rank, String how) {
        noteExit(rank, how);
        detector.programFailed(rank, how);
        reportVerdicts();
    }

    @Override
    public synchronized void learn(Verdict verdict) {
        detector.learn(verdict);
    }

    @Override
    public synchronized void takeOver(BitSet silent, long leaseEnd, HeartbeatTimeouts timeouts) {
        detector.takeOver(silent, leaseEnd, timeouts);
    }

    @Override
    public synchronized void ownRankGone() {
        detector.ownRankGone();
    }

    @Override
    public synchronized OptionalInt missingFromQuorum() {
        return detector.missingFromQuorum();
    }

    synchronized void stop() {
        stopped = true;
        detector.stop();
        notifyAll();
    }

    synchronized long tick() {
        long millis = detector.tick();
        reportVerdicts();
        if (detector.isFinished()) {
            notifyAll();
        }
        return millis;
    }

    synchronized void excuseSilence() {
        detector.excuseSilence();
    }

    synchronized boolean isActive() {
        return detector.isActive();
    }

    synchronized List<Integer> departures() {
        return detector.departures();
    }

    synchronized boolean hasDied(int rank) {
        return detector.verdict(rank).filter(Verdict::hasDied).isPresent();
    }

    /** Waits until all ranks have gone, for at most so long, and returns whether they have. */
    synchronized boolean awaitFinished(long millis) throws InterruptedException {
        long start = System.nanoTime();
        for (long rest = millis; !detector.isFinished() && rest > 0; ) {
            wait(rest);
            rest = millis - (System.nanoTime() - start) / 1_000_000;
        }
        return detector.isFinished();
    }

    private NameServer names() {
        if (names == null) {
            names = new NameServer(nameTable(), detector, network);
        }
        return names;
    }

    private static boolean isForManager(Kind kind) {
        return kind == Kind.SPAWN || kind == Kind.SPAWN_CANCELLED || kind == Kind.COMMITTED;
    }

    private void reportVerdicts() {
        for (; manager != null && verdictsReported < detector.verdicts().size(); verdictsReported++) {
            manager.departed(detector.verdicts().get(verdictsReported));
        }
    }

    private static Optional<ControlMessage> refusal(String reason) {
        return Optional.of(ControlMessage.ofText(Kind.REFUSED, 0, reason));
    }

    private synchronized boolean hasCome(int rank) {
        return detector.isExpected(rank);
    }

    private void noteExit(int rank, String how) {
        if (exits != null) {
            exits.put(rank, how);
        }
    }

    /** Ranks that will never come are gone from its start, which fails the others' join. */
    private void startNextJob(Map<Integer, String> ended) {
        if (manager != null) {
            reportVerdicts();
            manager.nextJobBegins();
        }
        FailureDetector last = detector;
        detector = new FailureDetector(size, role, Clock.SYSTEM, network);
        collector = new ModexCollector(size, network);
        finalLogs = new byte[size][];
        checksums = new Checksums();
        jobId = "";
        monitor = null;
        names = null;
        verdictsReported = 0;
        for (int rank : last.departures()) {
            Verdict verdict = last.verdict(rank).orElseThrow();
            if (!verdict.isVoluntary()) {
                detector.learn(verdict);
            }
        }
        ended.forEach(detector::exited);
    }

    // A rank sends its logs just before it leaves, so it hears of a difference ahead of its own verdict.
    private void compareFinalLogs(int rank, byte[] logs) throws ProtocolException {
        finalLogs[rank] = logs;
        checksums.add(rank, FinalLogs.checksumOf(logs));
        if (checksums.differ(size)) {
            FinalLogs.explain(finalLogs).ifPresent(difference -> {
                ControlMessage message = difference.early() < 0
                        ? ControlMessage.ofText(Kind.CALLS_DIFFERED, rank, difference.text())
                        : ControlMessage.ofText(Kind.CALL_SKIPPED, difference.early(), difference.text());
                // Another rank may have sent its logs earlier, and yet be the last to leave.
                IntStream.range(0, size).filter(detector::isPresent).forEach(other -> network.send(other, message));
            });
        }
    }

    /** The ranks of one job, so that a monitor that is still at work when the next begins reaches none of those. */
    private final class MonitoredRanks implements JobMonitor.Ranks {
        private final FailureDetector job;

        MonitoredRanks(FailureDetector job) {
            this.job = job;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Optional<Snapshot> absence(int rank) {
            return Coordinator.this.absence(job, rank);
        }

        /** A rank that is a thread handles the message at once, so the lock is not held. */
        @Override
        public void send(int rank, byte[] message) {
            if (absence(rank).isEmpty()) {
                network.send(rank, new ControlMessage(Kind.STATUS, rank, message));
            }
        }
    }
}
