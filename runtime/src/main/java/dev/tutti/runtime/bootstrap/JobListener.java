package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;

/** Hears of ranks that go. It is called from any thread, and does not block. */
public interface JobListener {
    /** In place of a number of frames that was lost with a server. */
    long UNKNOWN_FRAMES = -1;

    /** A rank closed its job after sending this one so many frames, which may still be on their way. */
    void left(int rank, long frames);

    /** A rank went without closing its job; {@code how} continues the sentence "Rank 3 ...". */
    void failed(int rank, String how);

    /** Another rank cannot reach this one. The answer is run if this rank still makes progress. */
    void summoned(Runnable answer);

    /** Some time has passed: a quarter of a second at most, while this process runs. */
    void tick();

    /** Takes a message of the job's monitor. */
    void fromMonitor(byte[] message);

    /** The job is over for this rank. */
    void aborted(TuttiException cause);
}
