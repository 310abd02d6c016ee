package dev.tutti.runtime.rendezvous;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a meeting, whether its ranks are threads or processes: who is there, and the round under way. */
final class Table {
    /** How the table reaches one rank. */
    interface Seat {
        void gathered(List<byte[]> all);

        /** The round that the rank waits in can never end. */
        void broken(int rank, String how);

        void left(int rank, long frames);

        void failed(int rank, String how);
    }

    private final @Nullable Seat[] seats;
    private final boolean[] gone;
    private final byte[] @Nullable [] round;
    private final List<Integer> departures = new ArrayList<>();
    private String firstDeparture = "";
    private int given;

    Table(int size) {
        seats = new Seat[size];
        gone = new boolean[size];
        round = new byte[size][];
    }

    int size() {
        return seats.length;
    }

    /** Returns false if the rank has been here before. */
    synchronized boolean sit(int rank, Seat seat) {
        if (seats[rank] != null || gone[rank]) {
            return false;
        }
        seats[rank] = seat;
        return true;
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
            endRound().forEach(seat -> seat.gathered(all));
        }
    }

    synchronized void leave(int rank, long[] framesSent) {
        if (depart(rank, "has left the job")) {
            for (int other = 0; other < size(); other++) {
                Seat seat = seats[other];
                if (seat != null) {
                    seat.left(rank, framesSent[other]);
                }
            }
        }
    }

    synchronized void fail(int rank, String how) {
        if (depart(rank, how)) {
            for (Seat seat : seats) {
                if (seat != null) {
                    seat.failed(rank, how);
                }
            }
        }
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
        for (long rest = millis; departures.size() < size() && rest > 0; rest = end - System.nanoTime() / 1_000_000) {
            wait(rest);
        }
        return departures.size() == size();
    }

    private boolean depart(int rank, String how) {
        if (gone[rank]) {
            return false;
        }
        gone[rank] = true;
        seats[rank] = null;
        if (departures.isEmpty()) {
            firstDeparture = how;
        }
        departures.add(rank);
        breakRound();
        notifyAll();
        return true;
    }

    private void breakRound() {
        endRound().forEach(seat -> seat.broken(departures.getFirst(), firstDeparture));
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
