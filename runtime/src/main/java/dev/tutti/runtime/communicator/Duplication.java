package dev.tutti.runtime.communicator;

import dev.tutti.Communicator;
import dev.tutti.PendingCommunicator;
import dev.tutti.Request;
import dev.tutti.runtime.request.OperationRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A non-blocking dup: the usual recipe, run on a virtual thread as one collective of the parent. */
final class Duplication implements PendingCommunicator {
    private final Request request;
    private @Nullable Communicator made;

    /** The caller holds the engine's lock. */
    Duplication(BaseCommunicator parent) {
        request = new OperationRequest(parent.engine, parent.collectives.startCreationStep(channel -> {
            Census census = Census.over(
                    channel::sendrecv, parent.rank(), parent.members.matching().peers());
            made = CommunicatorFactory.of(
                    parent, child -> child.countedBy(census).copy(parent.topology()));
        }));
    }

    @Override
    public Request request() {
        return request;
    }

    @Override
    public Communicator await() {
        request.await();
        return Objects.requireNonNull(made);
    }
}
