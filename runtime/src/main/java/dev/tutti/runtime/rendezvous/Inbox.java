package dev.tutti.runtime.rendezvous;

import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Patience;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's end of its seat: hands the result of a round to the thread that joins, and departures to the job. */
final class Inbox implements Table.Seat {
    private final BlockingQueue<Supplier<List<byte[]>>> rounds = new LinkedBlockingQueue<>();
    private volatile @Nullable Departures departures;

    void listen(Departures listener) {
        departures = listener;
    }

    List<byte[]> awaitRound(Patience patience, String what) {
        Patience.Wait wait = patience.begin(() -> what);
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
        if (listener != null) {
            listener.left(rank, frames);
        }
    }

    @Override
    public void failed(int rank, String how) {
        Departures listener = departures;
        if (listener != null) {
            listener.failed(rank, how);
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
