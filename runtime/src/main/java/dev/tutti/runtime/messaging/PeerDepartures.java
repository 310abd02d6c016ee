package dev.tutti.runtime.messaging;

import dev.tutti.RankFailedException;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.RankNumbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Puts the coordinator's verdict on a peer in order with that peer's frames. The verdict travels apart from them and may
 * overtake them, so it takes effect only after the last:
 *
 * <ul>
 *   <li>A peer that leaves says how many frames it sent.
 *   <li>A peer in shared memory has sent no more when a poll finds none.
 *   <li>A peer across a network has sent no more when its stream has ended, or its link is found silent. Without a
 *       stream, as when it never connected, that is so when a poll finds nothing at all.
 * </ul>
 *
 * A revocation among the frames takes effect first, so that calls fail with its cause and do not blame its sender.
 */
final class PeerDepartures {
    private static final long SHORTEST_BACKSTOP_MILLIS = 600;

    /** A peer that has a verdict, and whose last frames are being read. */
    private static final class Drain {
        final String how;
        final long start = System.nanoTime();
        long framesAtLastPoll;

        Drain(Peer peer, String how) {
            this.how = how;
            framesAtLastPoll = peer.framesReceived;
        }
    }

    RankNumbers numbers = RankNumbers.FIRST_DOMAIN;

    private final Consumer<Peer> onGone;
    private final BiConsumer<Integer, String> unreachable;
    private final Map<Peer, Drain> draining = new LinkedHashMap<>();

    /** Spares each poll a call of the map. */
    private boolean anyDraining;

    /** A peer that was expelled may be running, and keep sending or keep its stream open. */
    private long backstopNanos = TimeUnit.MILLISECONDS.toNanos(SHORTEST_BACKSTOP_MILLIS);

    PeerDepartures(Consumer<Peer> onGone, BiConsumer<Integer, String> unreachable) {
        this.onGone = onGone;
        this.unreachable = unreachable;
    }

    /** Gives the end of a stream as long to come as any other answer of a host. */
    void allowFor(HeartbeatTimeouts silence) {
        backstopNanos = TimeUnit.MILLISECONDS.toNanos(Math.max(SHORTEST_BACKSTOP_MILLIS, silence.probe()));
    }

    boolean isDraining() {
        return anyDraining;
    }

    /** A negative number of frames is not known. */
    void left(Peer peer, long frames) {
        if (frames >= 0) {
            peer.lastFrame = frames;
            settle(peer);
        } else if (!peer.hasLeft()) {
            peer.lastFrame = Peer.NOT_LEFT - 1;
            drain(peer, howItLeft());
        }
    }

    /** Declares a peer gone if it has left, and all that will come from it has taken effect. */
    void settle(Peer peer) {
        if (peer.hasLeft()
                && peer.revocationsQueued == 0
                && (peer.framesReceived >= peer.lastFrame || peer.unreachable)) {
            declareGone(peer, howItLeft());
        }
    }

    void failed(Peer peer, String how) {
        if (!peer.hasLeft()) {
            drain(peer, how);
        } else {
            peer.lateFailure = how;
            if (peer.gone != null) {
                peer.gone = loss(peer, how);
            }
        }
    }

    /** Notes that nothing more will come from a peer. It may be running, and be reached by all other ranks. */
    void lost(Peer peer, String reason) {
        if (peer.gone == null && !peer.unreachable) {
            peer.unreachable = true;
            if (peer.hasLeft()) {
                drain(peer, howItLeft());
            } else if (!draining.containsKey(peer)) {
                unreachable.accept(peer.rank, reason);
            }
        }
    }

    void malformed(Peer peer, int type) {
        String how = "sent a malformed frame of type " + type;
        lost(peer, "it " + how);
        declareGone(peer, how);
    }

    /** Declares the peers gone that have sent their last. Called when all transports have just been polled. */
    void afterPoll(boolean moved) {
        for (Peer peer : List.copyOf(draining.keySet())) {
            Drain drain = draining.get(peer);
            if (drain != null && isDrained(peer, drain, moved) && peer.revocationsQueued == 0) {
                declareGone(peer, drain.how);
            }
        }
    }

    private boolean isDrained(Peer peer, Drain drain, boolean moved) {
        boolean quiet = peer.framesReceived == drain.framesAtLastPoll;
        drain.framesAtLastPoll = peer.framesReceived;
        // A network card has one queue for all peers, so a frame may be waiting behind those of others.
        boolean ended = !peer.overNetwork || (!moved && !peer.out.endpoint().hasOpenStream());
        return peer.unreachable || (quiet && ended) || System.nanoTime() - drain.start >= backstopNanos;
    }

    private void drain(Peer peer, String how) {
        if (peer.gone == null) {
            draining.putIfAbsent(peer, new Drain(peer, how));
            anyDraining = true;
        }
    }

    private void declareGone(Peer peer, String how) {
        draining.remove(peer);
        anyDraining = !draining.isEmpty();
        if (peer.gone == null) {
            peer.gone = loss(peer, peer.lateFailure == null ? how : peer.lateFailure);
            onGone.accept(peer);
        }
    }

    /** A rank leaves a later domain with its last communicator there, and may still be in the job. */
    private String howItLeft() {
        return numbers.isFirstDomain() ? "has left the job" : "has left the job, or closed the communicator";
    }

    private RankFailedException loss(Peer peer, String how) {
        return new RankFailedException(
                numbers.number(peer.rank), "Rank " + numbers.name(peer.rank) + " is gone: it " + how + ".");
    }
}
