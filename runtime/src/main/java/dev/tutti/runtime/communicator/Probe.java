package dev.tutti.runtime.communicator;

import dev.tutti.TuttiException;
import dev.tutti.runtime.matching.Arrival;
import dev.tutti.runtime.matching.Space;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import org.jspecify.annotations.Nullable;

/** A look for a message. It is over when there is one, or none can come. */
record Probe(Messenger messenger, int peer, int source, int tag) implements Awaited {
    @Nullable
    Arrival find(boolean wait) {
        if (wait) {
            messenger.engine.await(this);
        } else if (!messenger.engine.test(this)) {
            return null;
        }
        messenger.checkUsable();
        Arrival arrival = space().find(peer, 0, tag);
        TuttiException hopeless = space().hopeless(peer);
        if (arrival == null && wait && hopeless != null) {
            throw Failures.here(hopeless);
        }
        return arrival;
    }

    @Override
    public boolean ready() {
        try {
            messenger.checkUsable();
        } catch (TuttiException e) {
            return true;
        }
        return space().find(peer, 0, tag) != null || space().hopeless(peer) != null;
    }

    @Override
    public String describe() {
        return ProgramReceive.describe(messenger.members, source, tag);
    }

    private Space space() {
        return messenger.members.space();
    }
}
