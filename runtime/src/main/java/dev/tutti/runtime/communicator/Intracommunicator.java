package dev.tutti.runtime.communicator;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Graph;
import dev.tutti.Grid;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. */
class Intracommunicator extends BaseCommunicator {
    Intracommunicator(Communicators all, Members members) {
        super(all, members);
    }

    @Override
    public Communicator dup(Map<String, String> parameters) {
        return CommunicatorFactory.of(this, child -> child.with(parameters).copy(topology()));
    }

    @Override
    public final Communicator split(int color, int key, Map<String, String> parameters) {
        return CommunicatorFactory.of(this, child -> child.with(parameters).split(color, key, Optional.empty()));
    }

    @Override
    public final Communicator splitByHost() {
        return split(members.hosts().indexOf(host(rank())), 0);
    }

    @Override
    public final CartesianCommunicator cartesian(int[] dimensions, boolean[] periodic) {
        Grid grid = Grid.of(Grid.balance(size(), dimensions), periodic, rank());
        return (CartesianCommunicator) CommunicatorFactory.of(this, child -> child.copy(Optional.of(grid)));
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
        return CommunicatorFactory.of(this, child -> child.createGroup(group, tag));
    }

    @Override
    public final Communicator distributedGraph(List<Graph.Edge> edges) {
        long[] mine = Graphs.encode(edges, size());
        return CommunicatorFactory.of(
                this, child -> child.copy(Optional.of(Graphs.decode(census().ofLists(mine), rank()))));
    }

    @Override
    public final Intercommunicator intercommunicator(
            int localLeader, @Nullable Communicator bridge, int remoteLeader, int tag) {
        Introduction introduction = new Introduction(this, localLeader, bridge, remoteLeader, tag);
        return (Intercommunicator) CommunicatorFactory.of(this, child -> child.join(introduction));
    }

    private Communicator connect(Graph graph) {
        return CommunicatorFactory.of(this, child -> {
            Graphs.checkBothEndsAgree(graph, census());
            return child.copy(Optional.of(graph));
        });
    }
}
