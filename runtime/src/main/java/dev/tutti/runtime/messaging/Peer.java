package dev.tutti.runtime.messaging;

import dev.tutti.RankFailedException;
import org.jspecify.annotations.Nullable;

/** This rank's state for one other rank: both directions of the protocol, and whether that rank is still there. */
final class Peer {
    static final long NOT_LEFT = Long.MAX_VALUE;

    final int rank;
    final Inbound in;
    final Outbound out;
    final Credit[] credit;
    long framesReceived;

    /** How many of the frames in each direction were heartbeats. */
    long heartbeatsSent;

    long heartbeatsReceived;

    /** How many revocations it has sent that have yet to take effect here. */
    int revocationsQueued;

    /** How many frames it sent in all, once it has left the job. */
    long lastFrame = NOT_LEFT;

    /** Whether its frames cross a network, and so may be under way for a time after it has sent them. */
    boolean overNetwork;

    /** How its process failed after it had left, which a launcher tells. It then counts as dead. */
    @Nullable
    String lateFailure;

    /** Whether no more frames can come from it. */
    boolean unreachable;

    /** Whether its frames are discarded: it is gone, or this rank has lost one of them. */
    boolean ignored;

    @Nullable
    RankFailedException gone;

    /** A revocation in which another rank reported its death. That may come before {@link #gone} is set. */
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
