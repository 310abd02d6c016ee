package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.ProgressEngine;

/** A send or a receive. */
public abstract class MessageOperation<T extends MessageOperation<T>> extends AsyncOperation<T> {
    long context;

    /** Whether it is in its matching context's {@link PendingMessages}. */
    boolean listed;

    MessageOperation(ProgressEngine engine) {
        super(engine);
    }

    /** Returns whether it goes on when its communicator is closed, as a buffered send does. */
    boolean outlivesCommunicator() {
        return false;
    }
}
