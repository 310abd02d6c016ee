package dev.tutti.tools.cost;

import java.util.Arrays;

/** How far one rank has come in a {@link EventSimulator}. */
final class SimulatedRank {
    static final double UNSENT = Double.NaN;

    final int number;
    final int host;
    final int[] actions;
    final int[] matches;

    /** Its current round: the receives are the actions from {@code first} up to {@code firstSend}. */
    int first;

    int firstSend;
    /** The place after the round's last action, once the round has started. */
    int end;

    int sendsStarted;
    /** When the round starts; after the last round, when the rank is done. */
    double start;

    double sendsDone;
    /** The round's messages that have no time yet; 0 until it starts. */
    int pending;

    /** A time for each receive, by its place. It is a ring, just long enough for the message that is furthest ahead. */
    private double[] inbox = {UNSENT, UNSENT, UNSENT, UNSENT};

    SimulatedRank(int number, int host, int[] actions, int[] matches) {
        this.number = number;
        this.host = host;
        this.actions = actions;
        this.matches = matches;
    }

    double peek(int place) {
        return place - first < inbox.length ? inbox[place & (inbox.length - 1)] : UNSENT;
    }

    double take(int place) {
        double time = inbox[place & (inbox.length - 1)];
        inbox[place & (inbox.length - 1)] = UNSENT;
        return time;
    }

    void put(int place, double time) {
        makeRoom(place);
        inbox[place & (inbox.length - 1)] = time;
    }

    void makeRoom(int place) {
        if (place - first >= inbox.length) {
            grow(2 * Integer.highestOneBit(place - first));
        }
    }

    private void grow(int length) {
        double[] longer = new double[length];
        Arrays.fill(longer, UNSENT);
        for (int place = first; place < first + inbox.length; place++) {
            longer[place & (length - 1)] = peek(place);
        }
        inbox = longer;
    }
}
