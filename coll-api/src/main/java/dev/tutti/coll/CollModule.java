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

    /**
     * Returns whether the user has said how this module is to do the call, alike on all ranks. A module above that is
     * there by its default priority, only to be faster, asks {@link CollContext#below} and then hands the call down.
     */
    default boolean insists(Collective call) {
        return false;
    }

    /** Frees what the module holds, after its last task. It must not communicate. */
    default void close() {}
}
