package dev.tutti.runtime.pointtopoint;

import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One probe. As a wait, it ends when a message fits or none can come. */
record Probe(CommunicatorState communicator, int peer, int source, int tag, int operation) implements Awaited {
    @Nullable
    UnexpectedMessage find(boolean wait) {
        if (wait) {
            communicator.engine().await(this);
        } else if (!communicator.engine().test(this)) {
            return null;
        }
        communicator.checkUsable();
        UnexpectedMessage unexpected = matching().find(peer, 0, tag);
        // A correct program may look whether a rank that has left sent anything more.
        TuttiException loss = wait ? matching().lossOf(peer) : matching().deathOf(peer);
        if (unexpected == null && loss != null) {
            throw Failures.here(loss);
        }
        return unexpected;
    }

    @Override
    public boolean ready() {
        try {
            communicator.checkUsable();
        } catch (TuttiException e) {
            return true;
        }
        return matching().find(peer, 0, tag) != null || matching().lossOf(peer) != null;
    }

    @Override
    public String describe() {
        return UserReceive.describe(communicator.members(), source, tag);
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        dependencies.add(communicator.members().dependency(WaitDependency.Kind.RECEIVE, source, tag));
    }

    private MatchingContext matching() {
        return communicator.members().matching();
    }
}
