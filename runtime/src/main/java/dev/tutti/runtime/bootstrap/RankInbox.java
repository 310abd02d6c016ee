package dev.tutti.runtime.bootstrap;

import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.Member;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.membership.Verdict;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands on what a rank hears from its coordinator: allgathers to the thread that joins, and the rest to the job. */
final class RankInbox implements Member.Listener {
    /** Only a timeout is found by looking, and many ranks may be waiting on few cores. */
    private static final long CHECK_MILLIS = 250;

    private final int own;
    private final int size;
    private final Runnable confirmProgress;
    private final Checksums checksums = new Checksums();

    /** The pieces of the allgather that is arriving. One thread at a time delivers them. */
    private final List<byte[]> pieces = new ArrayList<>();

    private volatile RankNumbers numbers = RankNumbers.FIRST_DOMAIN;
    private volatile @Nullable JobListener listener;
    private volatile @Nullable ControlMessage difference;
    private volatile @Nullable String missingRanks;
    private volatile @Nullable PeerProcesses peers;

    // Guarded by this. After the first loss or abort, no allgather can end.
    private @Nullable List<byte[]> gathered;
    private @Nullable TuttiException abort;
    private int lostRank = -1;
    private String lostHow = "";

    RankInbox(int own, int size, Runnable confirmProgress) {
        this.own = own;
        this.size = size;
        this.confirmProgress = confirmProgress;
    }

    void renumber(RankNumbers ofRanks) {
        numbers = ofRanks;
    }

    void listen(JobListener job) {
        listener = job;
    }

    void reportDeathsTo(PeerProcesses processes) {
        peers = processes;
    }

    /** Takes a message, and returns whether it was of a kind that belongs here and not to the {@link Member}. */
    boolean receive(ControlMessage message) {
        switch (message.kind()) {
            case ALLGATHER -> {
                pieces.add(message.body());
                if (ModexCollector.isLast(message)) {
                    completeAllgather();
                }
            }
            case STATUS -> {
                JobListener job = listener;
                if (job != null) {
                    job.fromMonitor(message.body());
                }
            }
            case CALLS_DIFFERED, CALL_SKIPPED -> difference = message;
            case MISSING_RANKS -> missingRanks = message.text();
            default -> {
                return false;
            }
        }
        return true;
    }

    /** {@code what} continues the sentence "Rank 3 waited for ...". */
    Modex awaitAllgather(WaitTimeout timeout, Supplier<String> what) {
        WaitTimeout.Wait wait = timeout.begin(what);
        while (true) {
            List<byte[]> all = pollAllgather();
            if (all != null) {
                return ModexCollector.assemble(all, size);
            }
            wait.check();
        }
    }

    /** Returns the coordinator's answer to a MISSING_RANKS once, or null while there is none. */
    @Nullable
    String takeMissingRanks() {
        String names = missingRanks;
        if (names != null) {
            missingRanks = null;
        }
        return names;
    }

    /** Returns a failure if all ranks have left, and their collectives were not the same. */
    Optional<TuttiException> finalDifference() {
        if (!checksums.differ(size)) {
            return Optional.empty();
        }
        ControlMessage known = difference;
        if (known == null) {
            return Optional.of(new TuttiException("The ranks did not all make the same collective calls, and those that"
                    + " differed are no longer known. coll_check_enable finds them as they are made."));
        }
        // A rank may have left early because of an exception, which is then the cause.
        return Optional.of(
                known.kind() == Kind.CALL_SKIPPED && known.rank() != own
                        ? new RankFailedException(numbers.number(known.rank()), known.text())
                        : new TuttiException(known.text()));
    }

    void tick() {
        JobListener job = listener;
        if (job != null) {
            job.tick();
        }
    }

    @Override
    public void departed(Verdict verdict, long frames) {
        int rank = verdict.rank();
        if (verdict.hasLeft()) {
            checksums.add(rank, verdict.checksum());
        }
        PeerProcesses processes = peers;
        if (processes != null && verdict.hasDied()) {
            processes.died(rank);
        }
        if (rank != own) {
            failAllgathers(rank, verdict.how());
            JobListener job = listener;
            if (job != null && verdict.hasLeft()) {
                job.left(rank, frames);
            } else if (job != null) {
                job.failed(rank, verdict.how());
            }
        } else if (!verdict.hasLeft()) {
            aborted(new RankFailedException(
                    numbers.number(own),
                    "Rank " + numbers.name(own) + " is gone for the other ranks, and cannot come back: it "
                            + verdict.how() + "."));
        }
    }

    @Override
    public void failedAfterLeaving(int rank, String how) {
        JobListener job = listener;
        if (job != null) {
            job.failed(rank, how);
        }
    }

    @Override
    public void progressChecked() {
        JobListener job = listener;
        if (job != null) {
            job.checkProgress(confirmProgress);
        }
    }

    @Override
    public void coordinatorLost(String how) {
        failAllgathers(0, how);
    }

    @Override
    public void aborted(TuttiException cause) {
        synchronized (this) {
            if (canGather()) {
                abort = cause;
                notifyAll();
            }
        }
        JobListener job = listener;
        if (job != null) {
            job.aborted(cause);
        }
    }

    private boolean canGather() {
        return abort == null && lostRank < 0;
    }

    private synchronized void completeAllgather() {
        if (canGather()) {
            gathered = List.copyOf(pieces);
            notifyAll();
        }
        pieces.clear();
    }

    private synchronized void failAllgathers(int rank, String how) {
        if (canGather()) {
            lostRank = rank;
            lostHow = how;
            notifyAll();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's, which checks its timeout without this lock.
    private synchronized @Nullable List<byte[]> pollAllgather() {
        if (gathered == null && canGather()) {
            try {
                wait(CHECK_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        List<byte[]> all = gathered;
        gathered = null;
        if (all != null || canGather()) {
            return all;
        }
        throw abort != null
                ? abort
                : new RankFailedException(
                        numbers.number(lostRank),
                        (numbers.isFirstDomain() ? "The job cannot start" : "The ranks cannot be joined") + ": rank "
                                + numbers.name(lostRank) + " " + lostHow + (lostHow.endsWith(".") ? "" : "."));
    }
}
