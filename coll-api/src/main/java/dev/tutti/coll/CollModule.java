package dev.tutti.coll;

import dev.tutti.Collective;

/**
 * One component's collectives for one rank of one communicator. Tutti calls a rank's modules and tasks from one thread
 * at a time, so they need no locks.
 */
@FunctionalInterface
public interface CollModule {
    /**
     * Turns a call, whose arguments have been checked, into a task; it reads no buffer and sends nothing yet. All ranks
     * prepare their calls in the same order, and must choose alike whether to hand one to {@link CollContext#below}.
     */
    Task prepare(Collective call);

    /** Frees what the module holds, after its last task. It must not communicate. */
    default void close() {}
}
