package dev.tutti.runtime.membership;

import java.util.BitSet;

/**
 * Asks whether some ranks still exist, by connecting to their standby coordinators. A kernel accepts a connection for a
 * paused process and refuses one for a dead process. A host that is down or cut off does neither.
 */
public final class LivenessProbe {
    /** The part of a network that probes. It tells its state machine of each probe that is accepted or refused. */
    public interface Network {
        void probe(int rank);

        /** Abandons the probes that have no answer yet. */
        void cancelProbes();
    }

    private static final long LAST_LOOK_MILLIS = 10;

    private final Network network;
    private final BitSet unanswered;
    private long deadline;
    private boolean lastLook;

    LivenessProbe(Network network, BitSet ranks, long deadline) {
        this.network = network;
        this.deadline = deadline;
        unanswered = ranks;
        for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
            network.probe(rank);
        }
    }

    void answered(int rank) {
        unanswered.clear(rank);
    }

    /** Returns whether all have answered or the time is up. */
    boolean finish(long now) {
        if (now >= deadline && !lastLook) {
            // This process may have just been paused, and not have read the answers yet.
            lastLook = true;
            deadline = now + LAST_LOOK_MILLIS;
        }
        if (!unanswered.isEmpty() && now < deadline) {
            return false;
        }
        network.cancelProbes();
        return true;
    }

    BitSet unanswered() {
        return unanswered;
    }
}
