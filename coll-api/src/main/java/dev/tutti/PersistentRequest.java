package dev.tutti;

/** A call that was prepared once and can run many times, on whatever its buffers hold when it starts. */
public interface PersistentRequest extends Request, AutoCloseable {
    /** Starts a run, and returns this. The one before must have ended; before the first, waiting returns at once. */
    PersistentRequest start();

    /** Frees what the call holds. A run that is under way fails. */
    @Override
    void close();
}
