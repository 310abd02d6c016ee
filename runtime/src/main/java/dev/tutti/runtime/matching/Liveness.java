package dev.tutti.runtime.matching;

import dev.tutti.RankFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Decides when a peer is gone. The news travels apart from its messages and may overtake them, so it counts only after
 * the last of those: a peer that leaves says how many frames it sent, and one that dies is given a moment.
 */
final class Liveness {
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Consumer<Peer> onGone;
    private final List<Peer> suspects = new ArrayList<>();

    Liveness(Consumer<Peer> onGone) {
        this.onGone = onGone;
    }

    boolean hasSuspects() {
        return !suspects.isEmpty();
    }

    void left(Peer peer, long frames) {
        peer.lastFrame = frames;
        if (peer.framesReceived >= frames) {
            declareGone(peer, "has left the job");
        }
    }

    /** The rendezvous knows better than a transport why a peer is silent, and so has {@code authority}. */
    void suspect(Peer peer, String how, boolean authority) {
        if (peer.gone != null) {
            return;
        }
        if (peer.suspicion == null) {
            suspects.add(peer);
            peer.deadline = System.nanoTime() + GRACE_NANOS;
            peer.suspicion = how;
        } else if (authority) {
            peer.suspicion = how;
        }
    }

    /** Declares the suspects gone whose time is up. Called when no frame is waiting. */
    void review() {
        long now = System.nanoTime();
        for (Peer peer : List.copyOf(suspects)) {
            if (now - peer.deadline >= 0) {
                declareGone(peer, peer.hasLeft() ? "has left the job" : String.valueOf(peer.suspicion));
            }
        }
    }

    void declareGone(Peer peer, String how) {
        suspects.remove(peer);
        if (peer.gone == null) {
            peer.gone = new RankFailedException(peer.rank, "Rank " + peer.rank + " is gone: it " + how + ".");
            onGone.accept(peer);
        }
    }
}
