package dev.tutti.runtime.window;

/**
 * A window's active messages. Each request is whole in one frame, so a target applies it from the transport's memory.
 *
 * <pre>
 * kind        detail     value     payload
 * PUT                    stripes   the stripes, then their bytes
 * GET                    stripes   the stripes; one without any is a flush
 * ACCUMULATE  update     stripes   the stripes, then the operands
 * FETCH       update     stripes   the same; none for NO_OP, and for a swap the value to compare after it
 * REPLY                            the next bytes that the oldest GET or FETCH asked for
 * LOCK        exclusive
 * GRANTED
 * UNLOCK      exclusive
 * UNLOCKED                         (the sender released the lock in shared memory, and saw that ranks wait)
 * POSTED
 * COMPLETED
 * ARRIVED     round                (of a barrier)
 * FIND                   address
 * FOUND                            the attached range that holds the address, if any does
 * FORGET                 address
 * FORGOTTEN              address
 * CLOSED
 * FAILED      job rank   died      why, as UTF-8
 * </pre>
 */
final class RmaProtocol {
    static final int PUT = 1;
    static final int GET = 2;
    static final int ACCUMULATE = 3;
    static final int FETCH = 4;
    static final int REPLY = 5;
    static final int LOCK = 6;
    static final int GRANTED = 7;
    static final int UNLOCK = 8;
    static final int UNLOCKED = 9;
    static final int POSTED = 10;
    static final int COMPLETED = 11;
    static final int ARRIVED = 12;
    static final int FIND = 13;
    static final int FOUND = 14;
    static final int FORGET = 15;
    static final int FORGOTTEN = 16;
    static final int CLOSED = 17;
    static final int FAILED = 18;

    /** The most bytes that one request accumulates. */
    static final int MOST_OPERANDS = 32 << 10;

    /** The most that one origin's unanswered requests may {@link #cost} a target. */
    static final int REPLY_BUDGET = 256 << 10;

    private RmaProtocol() {}

    /** Returns the bytes that a target holds for a GET or a FETCH until it has replied. */
    static int cost(int kind, Stripes stripes) {
        return 256 + (kind == GET ? 2 * stripes.encodedBytes() : (int) stripes.bytes());
    }

    /** Throws for a frame that no correct peer sends. */
    static void require(boolean valid, String problem) {
        if (!valid) {
            throw new IllegalArgumentException(problem);
        }
    }
}
