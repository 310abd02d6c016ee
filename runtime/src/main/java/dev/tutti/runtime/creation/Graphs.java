package dev.tutti.runtime.creation;

import dev.tutti.BadArgumentException;
import dev.tutti.Graph;
import dev.tutti.runtime.collective.InternalAllgather;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Turns the ways to describe a graph into one rank's neighbours. */
public final class Graphs {
    private Graphs() {}

    public static Graph whole(int[][] neighbors, int rank, int size) {
        if (neighbors.length != size) {
            throw new BadArgumentException("neighbors", "has " + neighbors.length + " lists for " + size + " ranks.");
        }
        for (int[] list : neighbors) {
            checkRanks(list, "neighbors", size);
        }
        return adjacent(neighbors[rank], neighbors[rank], size);
    }

    public static Graph adjacent(int[] sources, int[] destinations, int size) {
        checkRanks(sources, "sources", size);
        checkRanks(destinations, "destinations", size);
        return new Graph(
                Arrays.stream(sources).boxed().toList(),
                Arrays.stream(destinations).boxed().toList());
    }

    public static Graph checked(Graph graph, int size) {
        checkRanks(graph.sources().stream().mapToInt(rank -> rank).toArray(), "sources", size);
        checkRanks(graph.destinations().stream().mapToInt(rank -> rank).toArray(), "destinations", size);
        return graph;
    }

    public static long[] encode(List<Graph.Edge> edges, int size) {
        edges.forEach(edge -> checkRanks(new int[] {edge.source(), edge.destination()}, "edges", size));
        return edges.stream()
                .flatMapToLong(edge -> LongStream.of(code(edge.source(), edge.destination()), edge.weight()))
                .toArray();
    }

    public static Graph decode(long[][] edgesOfEachRank, int rank) {
        List<Integer> sources = new ArrayList<>();
        List<Integer> destinations = new ArrayList<>();
        List<Integer> sourceWeights = new ArrayList<>();
        List<Integer> destinationWeights = new ArrayList<>();
        for (long[] edges : edgesOfEachRank) {
            for (int i = 0; i + 1 < edges.length; i += 2) {
                long edge = edges[i];
                if ((int) edge == rank) {
                    sources.add((int) (edge >> 32));
                    sourceWeights.add((int) edges[i + 1]);
                }
                if (edge >> 32 == rank) {
                    destinations.add((int) edge);
                    destinationWeights.add((int) edges[i + 1]);
                }
            }
        }
        return new Graph(sources, destinations, sourceWeights, destinationWeights);
    }

    /** An edge that only one end knows would hang a collective. Each end adds its hash with opposite signs. */
    public static void checkBothEndsAgree(Graph graph, InternalAllgather allgather) {
        long balance = 0;
        for (int destination : graph.destinations()) {
            balance += new SplittableRandom(code(allgather.rank(), destination)).nextLong();
        }
        for (int source : graph.sources()) {
            balance -= new SplittableRandom(code(source, allgather.rank())).nextLong();
        }
        if (Arrays.stream(allgather.ofNumbers(balance))
                        .mapToLong(each -> each[0])
                        .sum()
                != 0) {
            throw new BadArgumentException(
                    "neighbors",
                    "some rank lists an edge that the rank at its other end does not. List each at both ends, or give"
                            + " the edges to distributedGraph.");
        }
    }

    private static long code(int source, int destination) {
        return (long) source << 32 | destination;
    }

    private static void checkRanks(int[] ranks, String argument, int size) {
        for (int rank : ranks) {
            if (rank < 0 || rank >= size) {
                throw new BadArgumentException(argument, rank + " is not from 0 to " + (size - 1) + ".");
            }
        }
    }
}
