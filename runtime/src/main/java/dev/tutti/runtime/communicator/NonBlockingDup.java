package dev.tutti.runtime.communicator;

import dev.tutti.Communicator;
import dev.tutti.PendingCommunicator;
import dev.tutti.Request;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An {@code idup}: the blocking dup, run on a virtual thread as one collective of the parent. */
final class NonBlockingDup implements PendingCommunicator {
    private final Request request;
    private @Nullable Communicator made;

    /** The caller holds the engine's lock. */
    NonBlockingDup(BaseCommunicator parent, CommunicatorState state) {
        int peers = state.members().matching().peers();
        request = new OperationRequest(state.engine(), state.collectives().startCreationStep(channel -> {
            InternalAllgather allgather = InternalAllgather.over(channel::sendrecv, parent.rank(), peers);
            made = parent.derive(child -> child.gatheringBy(allgather).copy(parent.topology()));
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
