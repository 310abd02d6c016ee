package dev.tutti.system.conformance;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.PersistentRequest;

/** The three ways to make a call. */
enum CallForm {
    BLOCKING,
    NON_BLOCKING,
    PERSISTENT;

    void run(Communicator communicator, Collective call) {
        switch (this) {
            case BLOCKING -> communicator.run(call);
            case NON_BLOCKING -> communicator.start(call).await();
            case PERSISTENT -> {
                try (PersistentRequest request = communicator.persistent(call)) {
                    request.start().await();
                }
            }
        }
    }
}
