package dev.tutti;

/**
 * What a receive or a probe found.
 *
 * @param source the sender's rank
 * @param tag the message's tag
 * @param bytes the message's packed length
 */
public record Status(int source, int tag, long bytes) {
    /** The status of a call that received no message: a send, a collective, or a receive from the null rank. */
    public static final Status EMPTY = new Status(Communicator.NULL_RANK, Communicator.ANY_TAG, 0);

    /** Returns the message's length in elements of a datatype, which must divide it. */
    public long count(Datatype type) {
        if (bytes == 0) {
            return 0;
        }
        if (type.size() == 0 || bytes % type.size() != 0) {
            throw new BadArgumentException("type", "a message of " + bytes + " B is no whole number of " + type + ".");
        }
        return bytes / type.size();
    }
}
