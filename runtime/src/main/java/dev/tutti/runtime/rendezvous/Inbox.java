package dev.tutti.runtime.rendezvous;

import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's end of its seat: hands the result of a round to the thread that joins, and departures to the job. */
final class Inbox implements Table.Seat {
    private final BlockingQueue<Supplier<List<byte[]>>> rounds = new LinkedBlockingQueue<>();
    private final int own;
    private final Runnable answer;
    private volatile @Nullable Departures departures;

    /** The {@code answer} is that to a summons. */
    Inbox(int own, Runnable answer) {
        this.own = own;
        this.answer = answer;
    }

    void listen(Departures listener) {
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
    public void left(int rank, long frames) {
        Departures listener = departures;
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
        Departures listener = departures;
        if (listener != null) {
            listener.failed(rank, how);
        }
    }

    @Override
    public void summoned() {
        Departures listener = departures;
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
        Departures listener = departures;
        if (listener != null) {
            listener.tick();
        }
    }

    void aborted(TuttiException cause) {
        rounds.add(() -> {
            throw cause;
        });
        Departures listener = departures;
        if (listener != null) {
            listener.aborted(cause);
        }
    }
}
