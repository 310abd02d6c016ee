package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus.State;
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
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one place that all ranks of a job talk to, whether they are threads or processes. It runs the allgathers of the
 * job's start, and holds the {@link FailureDetector} and the {@link JobMonitor}. Its monitor lock guards the detector.
 */
final class Coordinator implements Member.Standby, JobMonitor.Ranks {
    /** The process manager's part. It is called with the lock held, and must not block. */
    interface Manager {
        /** Takes a SPAWN, SPAWN_CANCELLED or COMMITTED. */
        void receive(int rank, ControlMessage message) throws ProtocolException;

        void departed(Verdict verdict);
    }

    private final int size;
    private final FailureDetector.Network network;
    private final FailureDetector detector;
    private final ModexCollector collector;
    private final byte[] @Nullable [] finalLogs;
    private final Checksums checksums = new Checksums();
    private String jobId = "";
    private @Nullable JobMonitor monitor;
    private long waitingThread;
    private @Nullable Manager manager;
    private int verdictsReported;

    Coordinator(int size, FailureDetector.Role role, FailureDetector.Network network) {
        this.size = size;
        this.network = network;
        detector = new FailureDetector(size, role, Clock.SYSTEM, network);
        collector = new ModexCollector(size, network);
        finalLogs = new byte[size][];
    }

    @Override
    public int size() {
        return size;
    }

    /** Takes a rank's message. */
    void receive(int rank, ControlMessage message) throws ProtocolException {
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
    synchronized void setWaitingThread(Thread thread) {
        waitingThread = thread.threadId();
    }

    /** Returns the monitor, which a job that never stalls does not need. */
    synchronized JobMonitor monitor() {
        if (monitor == null) {
            monitor = new JobMonitor(this, waitingThread);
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

    @Override
    public synchronized Optional<Snapshot> absence(int rank) {
        if (detector.isPresent(rank)) {
            return Optional.empty();
        }
        State state = detector.isExpected(rank) ? State.NOT_ANSWERING : State.NOT_JOINED;
        return Optional.of(detector.verdict(rank)
                .map(gone ->
                        gone.hasLeft() ? Snapshot.of(State.LEFT, "") : Snapshot.of(State.FAILED, "it " + gone.how()))
                .orElseGet(() -> Snapshot.of(state, "")));
    }

    /** Sends a message of the monitor. A rank that is a thread handles it at once, so the lock is not held. */
    @Override
    public void send(int rank, byte[] message) {
        if (absence(rank).isEmpty()) {
            network.send(rank, new ControlMessage(Kind.STATUS, rank, message));
        }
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
        detector.exited(rank, how);
        reportVerdicts();
    }

    synchronized void programFailed(int rank, String how) {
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

    private static boolean isForManager(Kind kind) {
        return kind == Kind.SPAWN || kind == Kind.SPAWN_CANCELLED || kind == Kind.COMMITTED;
    }

    private void reportVerdicts() {
        for (; manager != null && verdictsReported < detector.verdicts().size(); verdictsReported++) {
            manager.departed(detector.verdicts().get(verdictsReported));
        }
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
}
