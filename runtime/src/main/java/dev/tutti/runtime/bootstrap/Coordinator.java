package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.runtime.status.JobMonitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The state of a meeting, whether its ranks are threads or processes: who is there, and the round under way. */
final class Coordinator {
    /** How the table reaches one rank. */
    interface Seat {
        void gathered(List<byte[]> all);

        /** The round that the rank waits in can never end. */
        void broken(int rank, String how);

        void left(int rank, long frames, long checksum);

        /** For the last rank to leave: how the ranks' collectives differed. */
        void differed(FinalLogs.Difference difference);

        void fromMonitor(byte[] message);

        void failed(int rank, String how);

        /** Another rank cannot reach this one. */
        void summoned();

        /** The ranks that are still here are too few to go on without that one. */
        void adjourned(int rank, String how);
    }

    /** Hears of a rank that is put out of the job, and whose process may therefore never end. */
    interface Expulsions {
        void expelled(int rank, String how);
    }

    static final String DIED = "has died, or exited without closing its job";
    private static final String LEFT = "has left the job";

    private final @Nullable Seat[] seats;
    private final boolean successor;

    /** How each rank went, if it has. */
    private final @Nullable String[] gone;

    /** For ranks that come to a successor later: what each that has left had sent. */
    private final long[] @Nullable [] farewells;

    private final byte[] @Nullable [] round;
    private final List<Integer> departures = new ArrayList<>();
    private final long[] checksums;
    private final byte[] @Nullable [] finalLogs;
    private @Nullable JobMonitor monitor;
    private long caller;
    private int given;
    private boolean over;
    private Expulsions expulsions = (_, _) -> {};

    /** A {@code successor} takes over a job that has begun: all ranks that have not gone are expected. */
    Coordinator(int size, boolean successor) {
        this.successor = successor;
        farewells = new long[size][];
        seats = new Seat[size];
        gone = new String[size];
        round = new byte[size][];
        finalLogs = new byte[size][];
        checksums = new long[size];
        Arrays.fill(checksums, FinalLogs.UNKNOWN);
    }

    int size() {
        return seats.length;
    }

    boolean isSuccessor() {
        return successor;
    }

    synchronized void onExpulsion(Expulsions listener) {
        expulsions = listener;
    }

    /** A successor also lets in a rank that is gone, to tell it so. */
    synchronized boolean admits(int rank) {
        return successor || (seats[rank] == null && gone[rank] == null);
    }

    synchronized void sit(int rank, Seat seat) {
        if (seats[rank] != null) {
            fail(rank, "has lost its connection to the rendezvous");
        }
        if (gone[rank] != null) {
            tell(seat, rank, rank, farewells[rank]);
            return;
        }
        seats[rank] = seat;
        if (successor) {
            departures.forEach(other -> tell(seat, rank, other, farewells[other]));
        }
    }

    synchronized void give(int rank, byte[] bytes) {
        if (round[rank] == null) {
            given++;
        }
        round[rank] = bytes;
        if (!departures.isEmpty()) {
            breakRound();
        } else if (given == size()) {
            List<byte[]> all = List.of(round);
            for (Seat seat : endRound()) {
                seat.gathered(all);
            }
        }
    }

    /** Returns the ranks that the round under way waits for. */
    synchronized List<Integer> missing() {
        return IntStream.range(0, size())
                .filter(rank -> round[rank] == null && !isGone(rank))
                .boxed()
                .toList();
    }

    /** Notes the thread that only waits for a job of thread ranks to end. */
    synchronized void runBy(Thread thread) {
        caller = thread.threadId();
    }

    /** Returns the monitor, which a job that never stalls does not need. */
    synchronized JobMonitor monitor() {
        if (monitor == null) {
            monitor = new JobMonitor(new MonitoredRanks(this), caller);
        }
        return monitor;
    }

    /** Waits for the monitor's threads if no rank is left. They take this lock, so the caller must not hold it. */
    void closeMonitorIfEmpty() {
        JobMonitor started;
        synchronized (this) {
            started = isEmpty() ? monitor : null;
        }
        if (started != null) {
            started.close();
        }
    }

    synchronized @Nullable Seat seat(int rank) {
        return over ? null : seats[rank];
    }

    /** Takes the encoded logs of a rank that is about to leave. */
    synchronized void takeFinalLogs(int rank, long checksum, byte[] logs) {
        checksums[rank] = checksum;
        finalLogs[rank] = logs;
    }

    /** With no counts, the others do not learn how many frames to wait for. */
    synchronized void leave(int rank, long[] framesSent) {
        depart(rank, LEFT, framesSent);
    }

    synchronized void fail(int rank, String how) {
        depart(rank, how, null);
    }

    synchronized void failIfAbsent(int rank, String how) {
        if (!isSeated(rank)) {
            fail(rank, how);
        }
    }

    /** Tells the others that a rank which has left has failed after all. */
    synchronized void failIfLeft(int rank, String how) {
        if (!over && LEFT.equals(gone[rank])) {
            gone[rank] = how;
            for (Seat seat : seats) {
                if (seat != null) {
                    seat.failed(rank, how);
                }
            }
        }
    }

    /** Fails a rank that may still be running. */
    synchronized void expel(int rank, String how) {
        if (!over && gone[rank] == null) {
            expulsions.expelled(rank, how);
            fail(rank, how);
        }
    }

    /** Asks a rank to show that it is running, and returns whether it is here to be asked. */
    synchronized boolean summon(int rank) {
        Seat seat = seats[rank];
        if (seat != null) {
            seat.summoned();
        }
        return seat != null;
    }

    /** Ends the job for all that are here. */
    synchronized void adjourn(int lost, String how) {
        for (Seat seat : seats) {
            if (seat != null && !over) {
                seat.adjourned(lost, how);
            }
        }
        close();
    }

    /** Gives no more verdicts: the connections that end from now on say nothing about their ranks. */
    synchronized void close() {
        over = true;
        notifyAll();
    }

    synchronized boolean isGone(int rank) {
        return gone[rank] != null;
    }

    /** Returns how a rank failed, or nothing if it is here or has left. */
    synchronized Optional<String> failure(int rank) {
        return Optional.ofNullable(gone[rank]).filter(how -> !how.equals(LEFT));
    }

    /** Returns the ranks that have neither come nor gone. */
    synchronized List<Integer> absent() {
        return IntStream.range(0, size())
                .filter(rank -> !isSeated(rank) && !isGone(rank))
                .boxed()
                .toList();
    }

    synchronized boolean isSeated(int rank) {
        return seats[rank] != null;
    }

    synchronized List<Integer> departures() {
        return List.copyOf(departures);
    }

    /** Waits until all ranks have gone, for at most so long, and returns whether they have. */
    synchronized boolean awaitEmpty(long millis) throws InterruptedException {
        long end = System.nanoTime() / 1_000_000 + millis;
        for (long rest = millis; !isEmpty() && rest > 0; rest = end - System.nanoTime() / 1_000_000) {
            wait(rest);
        }
        return isEmpty();
    }

    private boolean isEmpty() {
        return over || departures.size() == size();
    }

    // The rank itself hears too: that its goodbye was read, or that it is out.
    private void depart(int rank, String how, long @Nullable [] framesSent) {
        if (over || gone[rank] != null) {
            return;
        }
        gone[rank] = how;
        farewells[rank] = successor ? framesSent : null;
        departures.add(rank);
        Seat own = seats[rank];
        seats[rank] = null;
        breakRound();
        for (int other = 0; other < size(); other++) {
            Seat seat = seats[other];
            if (seat != null) {
                tell(seat, other, rank, framesSent);
            }
        }
        if (own != null) {
            if (departures.size() == size() && checksumsDiffer()) {
                FinalLogs.explain(finalLogs).ifPresent(own::differed);
            }
            tell(own, rank, rank, framesSent);
        }
        notifyAll();
    }

    private boolean checksumsDiffer() {
        Checksums sum = new Checksums();
        for (int rank = 0; rank < size(); rank++) {
            sum.add(rank, checksums[rank]);
        }
        return sum.differ(size());
    }

    private void tell(Seat seat, int listener, int departed, long @Nullable [] framesSent) {
        if (framesSent == null) {
            seat.failed(departed, String.valueOf(gone[departed]));
        } else {
            seat.left(
                    departed,
                    framesSent.length == 0 ? JobListener.UNKNOWN_FRAMES : framesSent[listener],
                    checksums[departed]);
        }
    }

    private void breakRound() {
        int first = departures.getFirst();
        for (Seat seat : endRound()) {
            seat.broken(first, String.valueOf(gone[first]));
        }
    }

    /** Returns the seats that waited in the round. */
    private List<Seat> endRound() {
        List<Seat> waiting = new ArrayList<>();
        for (int rank = 0; rank < size(); rank++) {
            Seat seat = seats[rank];
            if (round[rank] != null && seat != null) {
                waiting.add(seat);
            }
        }
        Arrays.fill(round, null);
        given = 0;
        return waiting;
    }
}
