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
     * Returns whether the user has said how this module is to do the call, alike on all ranks. The stack then takes the
     * call past the {@linkplain Offer#accelerator accelerators} above.
     */
    default boolean insists(Collective call) {
        return false;
    }

    /**
     * Gets a call in place of {@link #prepare} if this module is an {@linkplain Offer#accelerator accelerator} and one
     * below insists on the call. It must hand the call down. A module overrides this if it numbers its calls, or if it
     * still holds earlier calls that must reach the modules below first.
     */
    default Task bypass(Collective call, CollModule below) {
        return below.prepare(call);
    }

    /**
     * Tells the module of a call that one above has taken, but might hand down on a rank that gave another size. A module
     * that counts it, by opening and closing a channel, cannot mistake a later call's messages for that rank's.
     */
    default void skip(Collective call) {}

    /** Frees what the module holds, after its last task. It must not communicate. */
    default void close() {}
}
