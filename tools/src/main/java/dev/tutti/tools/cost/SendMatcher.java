package dev.tutti.tools.cost;

import java.util.Arrays;
import java.util.IdentityHashMap;

/** Pairs each send with its receive, in order between two ranks. */
final class SendMatcher {
    private final int[][] actions;
    /** The places of each rank's receives, in order of distance to the sender. */
    private final int[][] receives;
    /** The senders come in order of rank, so one cursor serves each receiver. It starts at rank 0, and goes round. */
    private final int[] cursors;

    private final int[] unmatched;

    private SendMatcher(int[][] actions) {
        this.actions = actions;
        receives = new int[actions.length][];
        cursors = new int[actions.length];
        unmatched = new int[actions.length];
        IdentityHashMap<int[], int[]> sorted = new IdentityHashMap<>();
        for (int rank = 0; rank < actions.length; rank++) {
            int[] places = sorted.computeIfAbsent(actions[rank], SendMatcher::byDistance);
            receives[rank] = places;
            unmatched[rank] = places.length;
            while (cursors[rank] < places.length && peer(rank, actions[rank][places[cursors[rank]]]) >= rank) {
                cursors[rank]++;
            }
        }
    }

    /** Returns, for each rank's sends in turn, the place of the receive among the peer's actions. */
    static int[][] of(int[][] actions) {
        SendMatcher matching = new SendMatcher(actions);
        Interner interner = new Interner();
        int[][] matches = new int[actions.length][];
        for (int rank = 0; rank < actions.length; rank++) {
            matches[rank] = interner.intern(matching.matchSends(rank));
        }
        for (int rank = 0; rank < actions.length; rank++) {
            if (matching.unmatched[rank] > 0) {
                throw mismatch(rank);
            }
        }
        return matches;
    }

    private int[] matchSends(int rank) {
        int[] found = new int[actions[rank].length - receives[rank].length];
        int sends = 0;
        for (int send : actions[rank]) {
            if (Action.isSend(send)) {
                int peer = peer(rank, send);
                if (unmatched[peer]-- == 0) {
                    throw mismatch(peer);
                }
                int cursor = cursors[peer] == receives[peer].length ? 0 : cursors[peer];
                cursors[peer] = cursor + 1;
                int place = receives[peer][cursor];
                int receive = actions[peer][place];
                if (peer(peer, receive) != rank || Action.length(receive) != Action.length(send)) {
                    throw mismatch(peer);
                }
                found[sends++] = place;
            }
        }
        return found;
    }

    private int peer(int rank, int action) {
        return Action.peer(action, rank, actions.length);
    }

    private static int[] byDistance(int[] actions) {
        long[] keys = new long[actions.length];
        int count = 0;
        for (int place = 0; place < actions.length; place++) {
            if (Action.isReceive(actions[place])) {
                keys[count++] = (long) Action.distance(actions[place]) << Integer.SIZE | place;
            }
        }
        Arrays.sort(keys, 0, count);
        int[] places = new int[count];
        Arrays.setAll(places, i -> (int) keys[i]);
        return places;
    }

    private static CannotCostException mismatch(int receiver) {
        return new CannotCostException("its schedule is wrong: rank " + receiver + " is not sent what it expects");
    }
}
