package dev.tutti.coll;

/**
 * A prepared collective. A blocking or non-blocking call starts it once, and a persistent one many times. An exception
 * from it fails the communicator on every rank.
 */
public interface Task {
    /** Begins a run, after the one before has ended. */
    void start();

    /** Does what can be done without waiting, and returns whether the run has ended. Called after messages have moved. */
    boolean test();

    /** Frees what the task holds; called once, also when a run has failed. */
    default void close() {}
}
