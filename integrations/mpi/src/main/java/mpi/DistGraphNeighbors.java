package mpi;

import dev.tutti.Graph;

/** This rank's edges in a distributed graph. */
public final class DistGraphNeighbors {
    private final Graph graph;
    private final boolean weighted;

    DistGraphNeighbors(Graph graph, boolean weighted) {
        this.graph = graph;
        this.weighted = weighted;
    }

    /** Returns the number of edges that lead here. */
    public int getInDegree() {
        return graph.sources().size();
    }

    /** Returns the number of edges that leave. */
    public int getOutDegree() {
        return graph.destinations().size();
    }

    /** Returns whether weights were given. */
    public boolean isWeighted() {
        return weighted;
    }

    /** Returns where an edge comes from. */
    public int getSource(int i) {
        return graph.sources().get(i);
    }

    /** Returns the weight of an edge that leads here. */
    public int getSourceWeight(int i) {
        return graph.sourceWeights().get(i);
    }

    /** Returns where an edge goes. */
    public int getDestination(int i) {
        return graph.destinations().get(i);
    }

    /** Returns the weight of an edge that leaves. */
    public int getDestinationWeight(int i) {
        return graph.destinationWeights().get(i);
    }
}
