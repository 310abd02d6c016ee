package dev.tutti.tools.cost;

/**
 * One send, receive or local step of a schedule, packed into an int: a ring of 4,096 ranks has 67 million of them.
 *
 * <pre>
 *   31             15     14      13  12   11        0
 *  | length's number | ends round | type | distance   |
 * </pre>
 *
 * A round is its receives, then its sends. The peer is so many ranks ahead, which makes most ranks' actions equal.
 * Local work has no peer, and says there whether it reduces.
 */
final class Action {
    static final int PEERS = 1 << 12;
    static final int LENGTH_BITS = 17;

    static final int RECEIVE = 0;
    static final int RECEIVE_AND_REDUCE = 1 << 12;
    static final int SEND = 2 << 12;
    static final int COPY = 3 << 12;
    static final int REDUCE = COPY | 1;
    static final int ENDS_ROUND = 1 << 14;

    private static final int TYPE = 3 << 12;
    private static final int LENGTH_SHIFT = Integer.SIZE - LENGTH_BITS;

    private Action() {}

    static int of(int type, int distance, int length) {
        return length << LENGTH_SHIFT | type | distance;
    }

    static int distance(int action) {
        return action & (PEERS - 1);
    }

    static int peer(int action, int rank, int ranks) {
        int ahead = rank + distance(action);
        return ahead < ranks ? ahead : ahead - ranks;
    }

    /** Returns its length's number in the {@link LengthTable}. */
    static int length(int action) {
        return action >>> LENGTH_SHIFT;
    }

    static int withoutLength(int action) {
        return action & ((1 << LENGTH_SHIFT) - 1);
    }

    static boolean isReceive(int action) {
        return (action & TYPE) < SEND;
    }

    static boolean isSend(int action) {
        return (action & TYPE) == SEND;
    }

    static boolean isLocal(int action) {
        return (action & TYPE) == COPY;
    }

    static boolean reduces(int action) {
        return (action & TYPE) == RECEIVE_AND_REDUCE || withoutLength(action) == REDUCE;
    }

    static boolean endsRound(int action) {
        return (action & ENDS_ROUND) != 0;
    }
}
