package mpi;

import dev.tutti.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph, which each knows either whole or in part. */
public final class GraphComm extends Intracomm {
    private final @Nullable GraphTopology whole;
    private final boolean weighted;

    GraphComm(@Nullable GraphTopology whole, boolean weighted) {
        this.whole = whole;
        this.weighted = weighted;
    }

    @Override
    public GraphComm dup() throws MPIException {
        return dupInto(new GraphComm(whole, weighted));
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return withHints(dup(), info);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return startDupInto(new GraphComm(whole, weighted));
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    /** Returns the graph that {@link #createGraph} was given. */
    public GraphParms getDims() throws MPIException {
        return compute(() -> whole().parameters());
    }

    /** Returns a rank's neighbours in the graph that {@link #createGraph} was given. */
    public int[] getNeighbors(int rank) throws MPIException {
        return compute(() -> whole().neighbors(rank));
    }

    /** Returns this rank's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return compute(() -> {
            if (open().topology().orElse(null) instanceof Graph graph && whole == null) {
                return new DistGraphNeighbors(graph, weighted);
            }
            throw new ErrorClassException(MPI.ERR_TOPOLOGY, "The graph is not distributed. Call getNeighbors.");
        });
    }

    /** Returns the rank that this one would have in another graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        return compute(() -> rankAmong(open(), index.length));
    }

    @Override
    int topologyKind() {
        return whole == null ? MPI.DIST_GRAPH : MPI.GRAPH;
    }

    static List<Graph.Edge> edges(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] counts = MpiArguments.prefix(sources.length, degrees, "degrees");
        int total = Arrays.stream(counts)
                .map(degree -> MpiArguments.notNegative(degree, MPI.ERR_ARG, "A degree"))
                .sum();
        int[] ends = MpiArguments.prefix(total, destinations, "destinations");
        List<Integer> costs = weights == null ? Collections.nCopies(total, 1) : list(total, weights);
        List<Graph.Edge> edges = new ArrayList<>();
        for (int i = 0; i < sources.length; i++) {
            for (int left = counts[i]; left > 0; left--) {
                edges.add(new Graph.Edge(sources[i], ends[edges.size()], costs.get(edges.size())));
            }
        }
        return edges;
    }

    static Graph adjacent(int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights) {
        return new Graph(
                list(sources.length, sources),
                list(destinations.length, destinations),
                list(sources.length, sourceWeights),
                list(destinations.length, destWeights));
    }

    private static List<Integer> list(int count, int[] values) {
        return Arrays.stream(MpiArguments.prefix(count, values, "The array of weights"))
                .boxed()
                .toList();
    }

    private GraphTopology whole() {
        checkOpen();
        if (whole == null) {
            throw new ErrorClassException(MPI.ERR_TOPOLOGY, "The graph is distributed. Call getDistGraphNeighbors.");
        }
        return whole;
    }
}
