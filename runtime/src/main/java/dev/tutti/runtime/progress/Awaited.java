package dev.tutti.runtime.progress;

import java.util.List;

/** Something that a thread waits for. Its methods are called with the engine's lock held. */
public interface Awaited {
    /** Returns whether the wait is over. */
    boolean ready();

    /**
     * Returns whether only the waiting thread can make its progress, as with memory that is confined to that thread.
     */
    default boolean needsItsThread() {
        return false;
    }

    /** Returns the index in the {@link CallCounters} to which the time of the wait is added. */
    default int operation() {
        return CallCounters.UNREPORTED;
    }

    /** Continues the sentence "Rank 3 waited for ...". */
    String describe();

    /** Adds its edges of the wait-for graph. This is called only for a wait that has stalled. */
    default void addDependencies(List<WaitDependency> dependencies) {
        dependencies.add(WaitDependency.other());
    }

    /** Returns false if any one of its dependencies ends the wait. */
    default boolean waitsForAll() {
        return true;
    }
}
