package dev.tutti.runtime.communicator;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Graph;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.TuttiException;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An intercommunicator. */
final class TwoGroupCommunicator extends BaseCommunicator implements Intercommunicator {
    TwoGroupCommunicator(Communicators all, CommunicatorState state) {
        super(all, state);
    }

    @Override
    public int remoteSize() {
        return members.remoteSize();
    }

    @Override
    public Group remoteGroup() {
        return members.group(size(), size() + remoteSize());
    }

    @Override
    public Communicator merge(boolean high) {
        return derive(child -> child.merge(high));
    }

    @Override
    public Intercommunicator dup(Map<String, String> parameters) {
        return (Intercommunicator) derive(child -> child.with(parameters).copy(Optional.empty()));
    }

    @Override
    public Intercommunicator split(int color, int key, Map<String, String> parameters) {
        return (Intercommunicator) derive(child -> child.with(parameters).split(color, key, Optional.empty()));
    }

    @Override
    public Communicator splitByHost() {
        throw needsOneGroup("splitByHost");
    }

    @Override
    public CartesianCommunicator cartesian(int[] dimensions, boolean[] periodic) {
        throw needsOneGroup("cartesian");
    }

    @Override
    public Communicator graph(int[][] neighbors) {
        throw needsOneGroup("graph");
    }

    @Override
    public Communicator distributedGraph(int[] sources, int[] destinations) {
        throw needsOneGroup("distributedGraph");
    }

    @Override
    public Communicator distributedGraph(Graph neighbors) {
        throw needsOneGroup("distributedGraph");
    }

    @Override
    public Communicator createGroup(Group group, int tag) {
        throw needsOneGroup("createGroup");
    }

    @Override
    public Communicator distributedGraph(List<Graph.Edge> edges) {
        throw needsOneGroup("distributedGraph");
    }

    @Override
    public Intercommunicator intercommunicator(
            int localLeader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        throw needsOneGroup("intercommunicator");
    }

    static TuttiException needsOneGroup(String method) {
        return new TuttiException("An intercommunicator has no " + method + ". Merge it first.");
    }
}
