package dev.tutti.runtime.messaging;

/**
 * Credit-based flow control between this rank and one peer, in one lane and both directions. It bounds the eager bytes
 * that a receiver may have to hold.
 *
 * <p>A sender without credit sends an RTS instead, so a posted receive can always get its message. The receiver may
 * lend extra credit from its {@link BacklogBudget}. As it receives the messages, it repays that loan before it returns
 * any credit.
 */
final class Credit {
    /** The bytes charged for each message beyond its length, for the receiver's record of it. */
    static final int OVERHEAD = 128;

    private static final long JOB_BUDGET = 16L << 20;
    private static final long MOST = 1L << 20;
    private static final long LEAST = 16L << 10;

    private static final long FROZEN = 1L << 60;
    private static final int JOB_RTS_BUDGET = 1 << 18;
    private static final int MIN_UNANSWERED_RTS = 1 << 10;

    private final int maxUnansweredRts;
    private final long window;
    private final BacklogBudget budget;

    /** As a sender: the bytes that this rank may still send eagerly. */
    private long available;

    /** As a receiver: the credit that the peer has spent and not got back, less any loans. */
    private long held;

    /** As a receiver: the part of {@link #held} that has been received, and is returned in one batch. */
    private long freed;

    private long lent;

    Credit(int jobSize, BacklogBudget budget) {
        this.budget = budget;
        window = Math.clamp(JOB_BUDGET / jobSize, LEAST, MOST);
        available = window;
        maxUnansweredRts = Math.max(MIN_UNANSWERED_RTS, JOB_RTS_BUDGET / jobSize);
    }

    /** Returns the size of the {@link RtsWindow}. */
    int maxUnansweredRts() {
        return maxUnansweredRts;
    }

    /** Stops eager sends until {@link #thaw}. */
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

    /** Gives back the credit of a message that was never sent. */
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

    /** Repays up to so much of the loan to the budget, and returns how much that was. */
    long recover(long bytes) {
        long recovered = Math.min(bytes, lent);
        lent -= recovered;
        budget.release(recovered);
        return recovered;
    }

    /** Notes an eager message from the peer, and returns whether it had the credit. */
    boolean hold(long length) {
        held += length + OVERHEAD;
        return held <= window;
    }

    /** Notes that an eager message has been received, and returns the credit to send back now, which is often 0. */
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
