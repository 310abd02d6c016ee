package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;

/** Where rank 0 leaves one line for the other ranks of its job, and for nobody else. */
interface AddressStore {
    /** Called by rank 0. */
    void publish(String line, WaitTimeout timeout) throws IOException;

    /** Called by each other rank; waits for the line. */
    String read(WaitTimeout timeout) throws IOException;

    /** Called by rank 0, once all have read. */
    void clear();

    /** Returns whether a process can use it for one job only. Later jobs then meet where the first did. */
    default boolean servesOnce() {
        return false;
    }
}
