package dev.tutti.runtime.progress;

/** The messages that the engine moves. */
public interface MessagePoller {
    /** That of a rank which is not wired. */
    MessagePoller NONE = () -> false;

    /** Moves what can move now, and returns whether anything did. */
    boolean poll();

    /** Prepares a sleep, and returns how many milliseconds it may last: 0 if there is work now. */
    default long arm() {
        return Long.MAX_VALUE;
    }

    /** Hears that the program has tested for something, and nothing moved. */
    default void onIdleTest() {}

    /** Ends a sleep. */
    default void disarm() {}

    /** Looks for messages that show the ranks to be out of step. Called when a sleep has run its full time. */
    default void audit() {}
}
