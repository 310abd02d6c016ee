package dev.tutti.coll;

/** How a program makes a collective call. All ranks use the same form for one call. */
public enum Form {
    /** It waits for the end, and prepares no other call on the communicator meanwhile. */
    BLOCKING,
    /** It starts the call at once, and goes on. */
    NON_BLOCKING,
    /** It starts the call later, many times, and perhaps in another order than other ranks do. */
    PERSISTENT
}
