package dev.tutti.runtime.rendezvous;

import dev.tutti.TuttiException;

/** Hears of ranks that go. It is called from any thread, and does not block. */
public interface Departures {
    /** A rank closed its job after sending this one so many frames, which may still be on their way. */
    void left(int rank, long frames);

    /** A rank went without closing its job; {@code how} continues the sentence "Rank 3 ...". */
    void failed(int rank, String how);

    /** The whole job is over. */
    void aborted(TuttiException cause);
}
