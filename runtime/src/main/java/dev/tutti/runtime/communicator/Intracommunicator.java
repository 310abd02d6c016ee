package dev.tutti.runtime.communicator;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Graph;
import dev.tutti.Grid;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.runtime.creation.CommunicatorFactory;
import dev.tutti.runtime.creation.Graphs;
import dev.tutti.runtime.creation.LeaderExchange;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. */
class Intracommunicator extends BaseCommunicator {
    Intracommunicator(Communicators all, CommunicatorState state) {
        super(all, state);
    }

    @Override
    public Communicator dup(Map<String, String> parameters) {
        return derive(child -> child.with(parameters).copy(topology()));
    }

    @Override
    public final Communicator split(int color, int key, Map<String, String> parameters) {
        return derive(child -> child.with(parameters).split(color, key, Optional.empty()));
    }

    @Override
    public final Communicator splitByHost() {
        return split(members.hosts().indexOf(host(rank())), 0);
    }

    @Override
    public final CartesianCommunicator cartesian(int[] dimensions, boolean[] periodic) {
        Grid grid = Grid.of(Grid.balance(size(), dimensions), periodic, rank());
        return (CartesianCommunicator) derive(child -> child.copy(Optional.of(grid)));
    }

    @Override
    public final Communicator graph(int[][] neighbors) {
        return connect(Graphs.whole(neighbors, rank(), size()));
    }

    @Override
    public final Communicator distributedGraph(int[] sources, int[] destinations) {
        return connect(Graphs.adjacent(sources, destinations, size()));
    }

    @Override
    public final Communicator distributedGraph(Graph neighbors) {
        return connect(Graphs.checked(neighbors, size()));
    }

    @Override
    public final Communicator createGroup(Group group, int tag) {
        return derive(child -> child.createGroup(group, tag));
    }

    @Override
    public final Communicator distributedGraph(List<Graph.Edge> edges) {
        long[] mine = Graphs.encode(edges, size());
        return derive(
                child -> child.copy(Optional.of(Graphs.decode(state.allgather().ofLists(mine), rank()))));
    }

    @Override
    public final Intercommunicator intercommunicator(
            int localLeader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        LeaderExchange leaders = new LeaderExchange(state, localLeader, bridge, remoteLeader, tag);
        return CommunicatorFactory.of(all, state, child -> child.intercommunicator(leaders))
                .map(made -> (Intercommunicator) all.frontOf(made))
                .orElseGet(() -> all.job.joinCalls().bridge(this, leaders));
    }

    private Communicator connect(Graph graph) {
        return derive(child -> {
            Graphs.checkBothEndsAgree(graph, state.allgather());
            return child.copy(Optional.of(graph));
        });
    }
}
