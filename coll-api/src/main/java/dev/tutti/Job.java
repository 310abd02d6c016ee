package dev.tutti;

/** One rank's membership of a job. */
public interface Job extends AutoCloseable {
    /** Returns the communicator of all ranks. */
    Communicator world();

    /** Returns the communicator of this rank alone. */
    Communicator self();

    /**
     * Leaves the job, and frees its communicators, threads, sockets and memory. What was sent still arrives; pending
     * calls throw, and so do other ranks' calls that need this one. A rank that serves the rendezvous goes on doing so,
     * in a thread that keeps its JVM alive, until the others have left. A second call does nothing.
     */
    @Override
    void close();
}
