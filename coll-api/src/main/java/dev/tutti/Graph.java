package dev.tutti;

import java.util.Collections;
import java.util.List;

/**
 * One rank's edges in a graph. Parallel edges between two ranks pair up in order. Weights are the program's own: Tutti
 * only carries them.
 *
 * @param sources the ranks that it receives from
 * @param destinations the ranks that it sends to
 * @param sourceWeights the weight of the edge from each source
 * @param destinationWeights the weight of the edge to each destination
 */
public record Graph(
        List<Integer> sources,
        List<Integer> destinations,
        List<Integer> sourceWeights,
        List<Integer> destinationWeights)
        implements Topology {
    /** Copies the lists. */
    public Graph {
        sources = List.copyOf(sources);
        destinations = List.copyOf(destinations);
        sourceWeights = List.copyOf(sourceWeights);
        destinationWeights = List.copyOf(destinationWeights);
        if (sourceWeights.size() != sources.size() || destinationWeights.size() != destinations.size()) {
            throw new BadArgumentException("weights", "there must be one for each source and each destination.");
        }
    }

    /** Makes one whose weights are all 1. */
    public Graph(List<Integer> sources, List<Integer> destinations) {
        this(
                sources,
                destinations,
                Collections.nCopies(sources.size(), 1),
                Collections.nCopies(destinations.size(), 1));
    }

    /**
     * A directed edge.
     *
     * @param source the rank that sends along it
     * @param destination the rank that receives
     * @param weight what both ends learn of it
     */
    public record Edge(int source, int destination, int weight) {
        /** Makes one of weight 1. */
        public Edge(int source, int destination) {
            this(source, destination, 1);
        }
    }
}
