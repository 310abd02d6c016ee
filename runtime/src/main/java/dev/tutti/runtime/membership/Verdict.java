package dev.tutti.runtime.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.membership.ControlMessage.Kind;

/**
 * The decision that a rank is gone. The coordinator sends it to all ranks, and they pass it on to any coordinator that
 * takes over.
 *
 * @param kind LEFT or FAILED, which are final; or EXPELLED, which a quorum has yet to confirm
 * @param how continues the sentence "Rank 3 ..."
 * @param checksum that of the collectives of a rank that has left
 */
public record Verdict(Kind kind, int rank, Cause cause, String how, long checksum) {
    /** Why a rank is gone. */
    public enum Cause {
        /** It has closed its job in good order. */
        LEFT,
        /** It has said that it aborts, or cannot join. */
        ABORTED,
        /** Its connection has closed with no word from it, as it does when its process ends. */
        DIED,
        /** The launcher has seen its process end. */
        EXITED,
        /** It was silent or could not be reached, and may be running. */
        LOST
    }

    /** In place of a number of frames that was lost with a coordinator. */
    public static final long UNKNOWN_FRAMES = -1;

    static final String DIED = "has died, or exited without closing its job";

    static Verdict left(int rank, long checksum) {
        return new Verdict(Kind.LEFT, rank, Cause.LEFT, "has left the job", checksum);
    }

    static Verdict failed(int rank, Cause cause, String how) {
        return new Verdict(Kind.FAILED, rank, cause, how, 0);
    }

    static Verdict expelled(int rank, String how) {
        return new Verdict(Kind.EXPELLED, rank, Cause.LOST, how, 0);
    }

    /** The verdict on a rank that has refused a probe. If it may have voted elsewhere first, it still counts. */
    static Verdict foundDead(int rank, boolean mayHaveVoted) {
        return new Verdict(mayHaveVoted ? Kind.EXPELLED : Kind.FAILED, rank, Cause.DIED, DIED, 0);
    }

    static boolean isIn(ControlMessage message) {
        return message.kind() == Kind.LEFT || message.kind() == Kind.FAILED || message.kind() == Kind.EXPELLED;
    }

    static Verdict of(ControlMessage message) {
        if (message.kind() == Kind.LEFT) {
            return left(message.rank(), message.number(1));
        }
        byte[] body = message.body();
        Cause[] causes = Cause.values();
        Cause cause = body[0] > 0 && body[0] < causes.length ? causes[body[0]] : Cause.LOST;
        return new Verdict(message.kind(), message.rank(), cause, new String(body, 1, body.length - 1, UTF_8), 0);
    }

    /** Returns whether the rank closed its job in good order. */
    public boolean hasLeft() {
        return kind == Kind.LEFT;
    }

    public boolean hasDied() {
        return cause == Cause.DIED;
    }

    /** Returns whether the rank went of its own accord, so that its process may come to a later job. */
    public boolean isVoluntary() {
        return cause == Cause.LEFT || cause == Cause.ABORTED;
    }

    /** {@code frames} is how many a rank that has left sent to the receiver. */
    ControlMessage toMessage(long frames) {
        return hasLeft()
                ? ControlMessage.ofNumbers(kind, rank, frames, checksum)
                : ControlMessage.ofText(kind, rank, (char) cause.ordinal() + how);
    }
}
