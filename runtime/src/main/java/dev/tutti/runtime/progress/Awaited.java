package dev.tutti.runtime.progress;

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
}
