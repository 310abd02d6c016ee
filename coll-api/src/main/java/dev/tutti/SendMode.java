package dev.tutti;

/** When a send ends. One kind of receive takes messages of every mode. */
public enum SendMode {
    /** Once the buffer may be changed, which may be only when the receiver has asked. */
    STANDARD,
    /** Once a receive has matched the message. */
    SYNCHRONOUS,
    /**
     * At once: the message is copied to the heap, and goes on even if its communicator is closed. {@link Job#flush}
     * waits for such copies, and reports those that could not be delivered.
     */
    BUFFERED,
    /** As {@link #STANDARD}, with the promise that the receive has started. Nothing depends on the promise. */
    READY
}
