package dev.tutti.coll;

/**
 * A component's state for one rank of one job, which its modules on all communicators share. It outlives them, and their
 * failures. Each call that joins more processes, such as {@code grow}, makes a world with companions of its own.
 * Tutti calls it and the rank's modules from one thread at a time; it must neither wait nor throw.
 */
public interface Companion {
    /** Carries messages to the component's companions on other ranks. */
    @FunctionalInterface
    interface Mail {
        /**
         * Queues at most 16 MiB for a rank of the job, and keeps the array. Any thread may call it. Messages arrive in
         * order, or not at all if their receiver is gone. There is no flow control: the sender bounds what is under way.
         */
        void send(int jobRank, byte[] message);
    }

    /** Called with each message from this component's companion on a rank of the job. */
    default void received(int jobRank, byte[] message) {}

    /** Called when a rank has left the job or died, after its last message. */
    default void gone(int jobRank) {}

    /** Called about four times a second, also while the program computes or waits. */
    default void tick() {}

    /**
     * Called when this rank will make no more calls, because it closes its job or the job is aborted. It may still
     * send.
     */
    default void leaving() {}

    /** Returns whether the rank may now leave. Until then messages and ticks go on; in an aborted job, only briefly. */
    default boolean mayLeave() {
        return true;
    }

    /** Frees what it holds; the last call, which may wait. */
    default void close() {}
}
