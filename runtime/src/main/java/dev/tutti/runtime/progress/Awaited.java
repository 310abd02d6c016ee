package dev.tutti.runtime.progress;

import java.util.List;

/** Something that a thread waits for. Its methods are called with the engine's lock held. */
public interface Awaited {
    /** Returns whether the wait is over. */
    boolean ready();

    /** Returns whether only the thread that waits can find out that the wait is over. */
    default boolean needsItsThread() {
        return false;
    }

    /** Continues the sentence "Rank 3 waited for ...". */
    String describe();

    /** Adds what must happen for the wait to end. Only a wait that has stalled is asked. */
    default void addDependencies(List<WaitDependency> needs) {
        needs.add(WaitDependency.other());
    }

    /** Returns false if any one of its needs ends the wait. */
    default boolean waitsForAll() {
        return true;
    }
}
