package dev.tutti.coll;

import dev.tutti.Collective;

/**
 * Connects a task that polls memory, instead of using a {@link Channel}, to the runtime. Through it the task reports
 * progress and whom it waits for, learns of dead ranks, and compares its call with other ranks' calls. Tasks are tested
 * once more after the transports are told that the rank will sleep, so no wake-up is lost.
 */
public interface Watch {
    /** Notes that the task has got further, so that the rank does not sleep yet. */
    void progressed();

    /**
     * Adds payload that the task has written for other ranks to the {@linkplain dev.tutti.JobMetrics#bytesSent counter} of
     * the transport that connects them. What goes through a {@link Channel} is counted already.
     */
    default void sent(long bytes) {}

    /**
     * Notes whom the task waits for, and returns whether that rank is gone. What it wrote before it went is visible by
     * then, so the task looks once more before it calls {@link #failFor}.
     */
    boolean waitingFor(int rank, Collective call);

    /** Returns whether this test is the last before a sleep, and so the time for checks that would slow a short wait. */
    boolean isAboutToSleep();

    /** Returns whether the rank has a core of its own, so that a task may spin for a microsecond within one call. */
    default boolean spins() {
        return false;
    }

    /** Throws the failure of a rank if it is gone, and otherwise does nothing. */
    void failFor(int rank);

    /**
     * Returns a call's signature: one word for what all ranks must have alike, which is its kind, op, root, size and
     * primitives.
     */
    long signature(Collective call);

    /** Adds a signature to a running hash of calls. The result is equal on ranks whose signatures agree. */
    long fold(long hash, long signature);

    /**
     * Throws, and names the difference, unless a block that another rank sends fits the one that this rank expects: for
     * a call whose signature has no size. The primitives are {@linkplain dev.tutti.Datatype#primitives sets}.
     */
    void checkBlock(Collective call, int rank, long expected, int ownPrimitives, long bytes, int primitives);

    /** As {@link #checkSignature(Collective, int, long)}, with this rank's signature of a call that may be over. */
    void checkSignature(long mine, int rank, long theirs);

    /** Throws, and names the difference, unless another rank's signature agrees with this rank's for the call. */
    void checkSignature(Collective call, int rank, long theirs);
}
