package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;

/**
 * The decision that a rank is gone. The coordinator sends it to all ranks, and they pass it on to any coordinator that
 * takes over.
 *
 * @param kind LEFT or FAILED, which are final; or EXPELLED, which a quorum has yet to confirm
 * @param how continues the sentence "Rank 3 ..."
 * @param checksum that of the collectives of a rank that has left
 */
public record Verdict(Kind kind, int rank, String how, long checksum) {
    /** In place of a number of frames that was lost with a coordinator. */
    public static final long UNKNOWN_FRAMES = -1;

    static final String DIED = "has died, or exited without closing its job";

    static Verdict left(int rank, long checksum) {
        return new Verdict(Kind.LEFT, rank, "has left the job", checksum);
    }

    static Verdict failed(int rank, String how) {
        return new Verdict(Kind.FAILED, rank, how, 0);
    }

    static Verdict expelled(int rank, String how) {
        return new Verdict(Kind.EXPELLED, rank, how, 0);
    }

    /** The verdict on a rank that has refused a probe. If it may have voted elsewhere first, it still counts. */
    static Verdict foundDead(int rank, boolean mayHaveVoted) {
        return mayHaveVoted ? expelled(rank, DIED) : failed(rank, DIED);
    }

    static boolean isIn(ControlMessage message) {
        return message.kind() == Kind.LEFT || message.kind() == Kind.FAILED || message.kind() == Kind.EXPELLED;
    }

    static Verdict of(ControlMessage message) {
        return message.kind() == Kind.LEFT
                ? left(message.rank(), message.number(1))
                : new Verdict(message.kind(), message.rank(), message.text(), 0);
    }

    /** Returns whether the rank closed its job in good order. */
    public boolean hasLeft() {
        return kind == Kind.LEFT;
    }

    /** Returns whether the rank's connection closed with no word from it, as it does when its process ends. */
    public boolean hasDied() {
        return how.equals(DIED);
    }

    /** {@code frames} is how many a rank that has left sent to the receiver. */
    ControlMessage toMessage(long frames) {
        return hasLeft()
                ? ControlMessage.ofNumbers(kind, rank, frames, checksum)
                : ControlMessage.ofText(kind, rank, how);
    }
}
