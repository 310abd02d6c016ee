package dev.tutti;

/** A communicator that is being made, while the program goes on. */
public interface PendingCommunicator {
    /** Returns the call that makes it, to test or to wait for among others. */
    Request request();

    /** Waits for the call, and returns the communicator, which is of its parent's kind. */
    Communicator await();
}
