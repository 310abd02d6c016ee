package dev.tutti.runtime.communicator;

import dev.tutti.Group;
import dev.tutti.TuttiException;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.window.Parent;
import java.util.List;
import java.util.Optional;

/** Adapts a communicator to what the creation of a window needs. */
record WindowParent(CommunicatorState communicator) implements Parent {
    @Override
    public void checkUsable() {
        communicator.checkUsable();
        if (communicator.members().isInter()) {
            throw new TuttiException("An intercommunicator has no windows. Merge it first.");
        }
    }

    @Override
    public int rank() {
        return communicator.members().rank();
    }

    @Override
    public Group group() {
        return communicator.members().group(0, communicator.members().size());
    }

    @Override
    public List<byte[]> allgather(byte[] mine) {
        return communicator.allgather().ofBytes(mine);
    }

    @Override
    public <T> Optional<T> service(int peer, Class<T> type) {
        Members members = communicator.members();
        int[] pair = {members.jobRank(rank()), members.jobRank(peer)};
        return members.transports()
                .common(pair)
                .flatMap(common -> common.transport().service(type));
    }
}
