package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.Engine;
import dev.tutti.runtime.progress.Operation;

/** A send or a receive. */
public abstract class Transfer<T extends Transfer<T>> extends Operation<T> {
    long context;

    /** Whether it is in its matching context's {@link Transfers}. */
    boolean listed;

    Transfer(Engine engine) {
        super(engine);
    }

    boolean outlivesCommunicator() {
        return false;
    }
}
