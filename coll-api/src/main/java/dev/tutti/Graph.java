package dev.tutti;

import java.util.List;

/**
 * One rank's edges in a graph. Parallel edges between two ranks pair up in order.
 *
 * @param sources the ranks that it receives from
 * @param destinations the ranks that it sends to
 */
public record Graph(List<Integer> sources, List<Integer> destinations) implements Topology {
    /** Copies the lists. */
    public Graph {
        sources = List.copyOf(sources);
        destinations = List.copyOf(destinations);
    }

    /**
     * A directed edge.
     *
     * @param source the rank that sends along it
     * @param destination the rank that receives
     */
    public record Edge(int source, int destination) {}
}
