package dev.tutti.runtime.messaging;

import dev.tutti.RankFailedException;
import org.jspecify.annotations.Nullable;

/** What this rank knows of another. */
final class Peer {
    static final long NOT_LEFT = Long.MAX_VALUE;

    final int rank;
    final Inbound in;
    final Outbound out;
    final Credit[] credit;
    long framesReceived;

    /** How many of the frames each way only showed that the link works. */
    long signsOfLifeSent;

    long signsOfLifeReceived;

    /** How many of those frames are revocations that have yet to take effect. */
    int revocationsQueued;

    /** How many frames it sent in all, once it has left the job. */
    long lastFrame = NOT_LEFT;

    /** While it is thought dead but its last frames may be on their way: why, and when to stop waiting for them. */
    @Nullable
    String suspicion;

    long deadline;

    /** How its process failed after it had left, which a launcher tells. It then counts as dead. */
    @Nullable
    String lateFailure;

    /** Whether no more frames can come from it. */
    boolean unreachable;

    /** Whether its frames are discarded: it is gone, or this rank has lost one of them. */
    boolean ignored;

    @Nullable
    RankFailedException gone;

    /** Its loss as another rank's failed collective has told of it, which may be before {@link #gone}. */
    @Nullable
    Revocation reportedLost;

    Peer(int rank, Inbound in, Outbound out, Credit[] credit) {
        this.rank = rank;
        this.in = in;
        this.out = out;
        this.credit = credit;
    }

    boolean hasLeft() {
        return lastFrame != NOT_LEFT;
    }

    boolean hasDied() {
        return gone != null && (!hasLeft() || lateFailure != null);
    }
}
