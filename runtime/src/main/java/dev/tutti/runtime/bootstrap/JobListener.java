package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.Verdict;

/** What a running rank hears from its coordinator. Any thread may call these methods, and they must not block. */
public interface JobListener {
    /**
     * A rank has closed its job after sending this one so many frames, which may still be on their way. The number may
     * be {@link Verdict#UNKNOWN_FRAMES}.
     */
    void left(int rank, long frames);

    /** A rank has gone without closing its job; {@code how} continues the sentence "Rank 3 ...". */
    void failed(int rank, String how);

    /** Another rank cannot reach this one. The progress engine is to run {@code confirm}, to show that it works. */
    void checkProgress(Runnable confirm);

    /** Some time has passed: a quarter of a second at most, while this process runs. */
    void tick();

    /** Takes a message of the job's monitor, which explains hangs. */
    void fromMonitor(byte[] message);

    /** The job is over for this rank. */
    void aborted(TuttiException cause);
}
