package dev.tutti.runtime.messaging;

/**
 * Flow control between this rank and one peer, in one lane. It bounds the eager bytes that a receiver may have to hold.
 * A sender without credit offers its message instead, so a receive that matches it can always be served. The receiver
 * may lend more from its {@link BacklogBudget}, and is repaid first as it takes the messages.
 */
final class Credit {
    /** What the receiver's record of a message is taken to cost. */
    static final int OVERHEAD = 128;

    private static final long JOB_BUDGET = 16L << 20;
    private static final long MOST = 1L << 20;
    private static final long LEAST = 16L << 10;

    private static final long FROZEN = 1L << 60;
    private static final int JOB_OFFERS = 1 << 18;
    private static final int LEAST_OFFERS = 1 << 10;

    private final int mostOffers;
    private final long window;
    private final BacklogBudget reserve;
    private long available;
    private long held;
    private long freed;
    private long lent;

    Credit(int jobSize, BacklogBudget reserve) {
        this.reserve = reserve;
        window = Math.clamp(JOB_BUDGET / jobSize, LEAST, MOST);
        available = window;
        mostOffers = Math.max(LEAST_OFFERS, JOB_OFFERS / jobSize);
    }

    /** Returns how many offers a receiver may have to keep. */
    int mostOffers() {
        return mostOffers;
    }

    /** Covers nothing until {@link #thaw}. */
    void freeze() {
        available -= FROZEN;
    }

    void thaw() {
        available += FROZEN;
    }

    /** Returns the longest eager message that leaves room for another. */
    long longest() {
        return window / 2 - OVERHEAD;
    }

    boolean covers(long length) {
        return available >= length + OVERHEAD;
    }

    void spend(long length) {
        available -= length + OVERHEAD;
    }

    /** Takes back the cost of a message that never left. */
    void cancel(long length) {
        available += length + OVERHEAD;
    }

    void refund(long bytes) {
        available += bytes;
    }

    long lent() {
        return lent;
    }

    /** Lets the peer send more than the window. */
    void lend(long bytes) {
        lent += bytes;
        held -= bytes;
    }

    /** Takes back up to so much of the loan, and returns how much that is. */
    long recover(long bytes) {
        long recovered = Math.min(bytes, lent);
        lent -= recovered;
        reserve.giveBack(recovered);
        return recovered;
    }

    /** Notes an eager message from the peer, and returns whether it had the credit. */
    boolean hold(long length) {
        held += length + OVERHEAD;
        return held <= window;
    }

    /** Notes that a message no longer takes room here, and returns how much to give back now: often 0. */
    long free(long length) {
        freed += length + OVERHEAD;
        if (freed < window / 4) {
            return 0;
        }
        long returned = freed - recover(freed);
        held -= returned;
        freed = 0;
        return returned;
    }
}
