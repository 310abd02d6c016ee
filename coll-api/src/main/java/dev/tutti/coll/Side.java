package dev.tutti.coll;

/** Which operand of an op some data is. Where the op does not commute, that of lower ranks belongs on the left. */
public enum Side {
    /** The first operand. */
    LEFT,
    /** The second operand. */
    RIGHT;

    /** Returns the side that keeps rank order, for what a peer sends to a rank. */
    public static Side of(int peer, int rank) {
        return peer < rank ? LEFT : RIGHT;
    }
}
