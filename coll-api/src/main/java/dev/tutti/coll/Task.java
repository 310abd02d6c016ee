package dev.tutti.coll;

import java.util.Optional;

/**
 * A prepared collective. A blocking or non-blocking call starts it once, and a persistent one many times. An exception
 * from it fails the communicator on every rank.
 */
public interface Task {
    /** Begins a run, after the one before has ended. */
    void start();

    /** Does what can be done without waiting, and returns whether the run has ended. Called after messages have moved. */
    boolean test();

    /** Returns the name of the algorithm, for traces. */
    default String algorithm() {
        return "direct";
    }

    /**
     * Returns what the task waits for, as the end of the sentence "Rank 3 has waited for ..."; empty to let its channel
     * say.
     */
    default Optional<String> awaited() {
        return Optional.empty();
    }

    /** Frees what the task holds; called once, also when a run has failed. */
    default void close() {}
}
