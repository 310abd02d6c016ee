package dev.tutti.runtime.progress;

/** The message layer, as the engine sees it. */
public interface MessagePoller {
    /** The poller of a rank whose transports are not connected yet. Linking a lambda would slow every join. */
    MessagePoller NONE = new MessagePoller() {
        @Override
        public boolean poll() {
            return false;
        }
    };

    /** Moves what can move now, and returns whether anything did. */
    boolean poll();

    /** Prepares a sleep, and returns how many milliseconds it may last: 0 if there is work now. */
    default long arm() {
        return Long.MAX_VALUE;
    }

    /** Called when the program has tested a request and nothing moved. */
    default void onIdleTest() {}

    /** Ends a sleep. */
    default void disarm() {}

    /** Looks for messages that show that the ranks' collective calls differ. Called after a long sleep. */
    default void checkStrayMessages() {}
}
