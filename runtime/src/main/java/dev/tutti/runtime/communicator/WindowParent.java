package dev.tutti.runtime.communicator;

import dev.tutti.Group;
import dev.tutti.TuttiException;
import dev.tutti.runtime.window.Parent;
import java.util.List;
import java.util.Optional;

/** A communicator, as the making of a window sees it. */
record WindowParent(BaseCommunicator communicator) implements Parent {
    @Override
    public void checkUsable() {
        communicator.checkUsable();
        if (communicator.members.isInter()) {
            throw new TuttiException("An intercommunicator has no windows. Merge it first.");
        }
    }

    @Override
    public int rank() {
        return communicator.rank();
    }

    @Override
    public Group group() {
        return communicator.group();
    }

    @Override
    public List<byte[]> allgather(byte[] mine) {
        return communicator.census().ofBytes(mine);
    }

    @Override
    public <T> Optional<T> service(int peer, Class<T> type) {
        Members members = communicator.members;
        int[] pair = {members.jobRank(rank()), members.jobRank(peer)};
        return members.fabric()
                .common(pair)
                .flatMap(common -> common.transport().service(type));
    }
}
