package dev.tutti.runtime.messaging;

import dev.tutti.RankFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Decides from when a peer is gone. That it is comes from the meeting, so that all ranks hold the same. The news travels
 * apart from the peer's messages and may overtake them, so it counts only after the last of those: a peer that leaves
 * says how many frames it sent, and one that dies is given a moment. A revocation among them takes effect first, so that
 * calls fail with its cause and do not blame the peer that brought it.
 */
final class PeerDepartures {
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** How much longer it may take while frames keep coming, which may be any peer's. */
    private static final long BUSY_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final String LEFT = "has left the job";

    private final Consumer<Peer> onGone;
    private final BiConsumer<Integer, String> unreachable;
    private final List<Peer> suspects = new ArrayList<>();

    PeerDepartures(Consumer<Peer> onGone, BiConsumer<Integer, String> unreachable) {
        this.onGone = onGone;
        this.unreachable = unreachable;
    }

    boolean hasSuspects() {
        return !suspects.isEmpty();
    }

    /** A negative number of frames is not known. */
    void left(Peer peer, long frames) {
        if (frames >= 0) {
            peer.lastFrame = frames;
            settle(peer);
        } else if (!peer.hasLeft()) {
            peer.lastFrame = Peer.NOT_LEFT - 1;
            suspect(peer, LEFT);
        }
    }

    /** Declares a peer gone if it has left, and all that will come from it has taken effect. */
    void settle(Peer peer) {
        if (peer.hasLeft()
                && peer.revocationsQueued == 0
                && (peer.framesReceived >= peer.lastFrame || peer.unreachable)) {
            declareGone(peer, LEFT);
        }
    }

    void failed(Peer peer, String how) {
        if (!peer.hasLeft()) {
            suspect(peer, how);
        } else {
            peer.lateFailure = how;
            if (peer.gone != null) {
                peer.gone = loss(peer, how);
            }
        }
    }

    private void suspect(Peer peer, String how) {
        if (peer.gone == null && peer.suspicion == null) {
            suspects.add(peer);
            peer.deadline = System.nanoTime() + GRACE_NANOS;
            peer.suspicion = how;
        }
    }

    /** Notes that nothing more will come from a peer. It may be running, and be reached by all other ranks. */
    void lost(Peer peer, String reason) {
        if (peer.gone == null && !peer.unreachable) {
            peer.unreachable = true;
            if (peer.hasLeft()) {
                suspect(peer, LEFT);
            } else if (peer.suspicion == null) {
                unreachable.accept(peer.rank, reason);
            }
        }
    }

    void malformed(Peer peer, int type) {
        String how = "sent a malformed frame of type " + type;
        lost(peer, "it " + how);
        declareGone(peer, how);
    }

    /** Declares the suspects gone whose time is up. */
    void review(boolean framesAreComing) {
        long now = System.nanoTime();
        for (Peer peer : List.copyOf(suspects)) {
            if (peer.revocationsQueued == 0 && now - peer.deadline >= (framesAreComing ? BUSY_GRACE_NANOS : 0)) {
                declareGone(peer, String.valueOf(peer.suspicion));
            }
        }
    }

    private void declareGone(Peer peer, String how) {
        suspects.remove(peer);
        if (peer.gone == null) {
            peer.gone = loss(peer, peer.lateFailure == null ? how : peer.lateFailure);
            onGone.accept(peer);
        }
    }

    private static RankFailedException loss(Peer peer, String how) {
        return new RankFailedException(peer.rank, "Rank " + peer.rank + " is gone: it " + how + ".");
    }
}
