package dev.tutti.runtime.bootstrap;

import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's end of its seat: hands the result of a round to the thread that joins, and departures to the job. */
final class RankInbox implements Coordinator.Seat {
    private final BlockingQueue<Supplier<List<byte[]>>> rounds = new LinkedBlockingQueue<>();
    private final int own;
    private final Runnable answer;
    private volatile @Nullable JobListener departures;
    private volatile FinalLogs.@Nullable Difference difference;
    private @Nullable Checksums checksums;

    /** The {@code answer} is that to a summons. */
    RankInbox(int own, Runnable answer) {
        this.own = own;
        this.answer = answer;
    }

    void listen(JobListener listener) {
        departures = listener;
    }

    List<byte[]> awaitRound(WaitTimeout timeout, Supplier<String> what) {
        WaitTimeout.Wait wait = timeout.begin(what);
        while (true) {
            try {
                Supplier<List<byte[]>> round = rounds.poll(50, TimeUnit.MILLISECONDS);
                if (round != null) {
                    return round.get();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            wait.check();
        }
    }

    @Override
    public void gathered(List<byte[]> all) {
        rounds.add(() -> all);
    }

    @Override
    public void broken(int rank, String how) {
        rounds.add(() -> {
            throw new RankFailedException(
                    rank, "The job cannot start: rank " + rank + " " + how + (how.endsWith(".") ? "" : "."));
        });
    }

    @Override
    public void differed(FinalLogs.Difference found) {
        difference = found;
    }

    @Override
    public void fromMonitor(byte[] message) {
        JobListener listener = departures;
        if (listener != null) {
            listener.fromMonitor(message);
        }
    }

    /** Returns a failure if all of so many ranks have left, and their collectives were not the same. */
    Optional<TuttiException> finalVerdict(int size) {
        if (!checksums().differ(size)) {
            return Optional.empty();
        }
        FinalLogs.Difference known = difference;
        if (known == null) {
            return Optional.of(new TuttiException("The ranks did not all make the same collective calls, and those that"
                    + " differed are no longer known. coll_check_enable finds them as they are made."));
        }
        // A rank may have left early because of an exception, which is then the cause.
        return Optional.of(
                known.early() < 0 || known.early() == own
                        ? new TuttiException(known.text())
                        : new RankFailedException(known.early(), known.text()));
    }

    private synchronized Checksums checksums() {
        if (checksums == null) {
            checksums = new Checksums();
        }
        return checksums;
    }

    @Override
    public void left(int rank, long frames, long checksum) {
        checksums().add(rank, checksum);
        JobListener listener = departures;
        if (listener != null && rank != own) {
            listener.left(rank, frames);
        }
    }

    @Override
    public void failed(int rank, String how) {
        if (rank == own) {
            aborted(new RankFailedException(
                    own, "Rank " + own + " is gone for the other ranks, and cannot come back: it " + how + "."));
            return;
        }
        // A round that this rank has yet to enter cannot end either, and the server may be gone by then.
        broken(rank, how);
        JobListener listener = departures;
        if (listener != null) {
            listener.failed(rank, how);
        }
    }

    @Override
    public void summoned() {
        JobListener listener = departures;
        if (listener != null) {
            listener.summoned(answer);
        }
    }

    @Override
    public void adjourned(int rank, String how) {
        aborted(new RankFailedException(
                rank,
                "Rank " + rank + " is gone: it " + how + ". Rank " + own
                        + " reaches too few ranks to go on, since the others may be going on without it."));
    }

    void tick() {
        JobListener listener = departures;
        if (listener != null) {
            listener.tick();
        }
    }

    void aborted(TuttiException cause) {
        rounds.add(() -> {
            throw cause;
        });
        JobListener listener = departures;
        if (listener != null) {
            listener.aborted(cause);
        }
    }
}
