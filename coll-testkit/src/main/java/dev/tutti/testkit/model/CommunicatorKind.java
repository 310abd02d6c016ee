package dev.tutti.testkit.model;

import static dev.tutti.PointToPoint.NULL_RANK;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The communicator that a case runs on. Ranks are numbered as in the job. */
public enum CommunicatorKind {
    WORLD,
    /** A periodic line: of two ranks, both neighbours are the other; of one, itself. */
    RING,
    /** Two dimensions, of which the first is periodic and the second ends in null ranks. */
    GRID,
    /** A random directed graph, with loops and parallel edges. */
    GRAPH,
    /** An intercommunicator between the first ranks and the rest. */
    INTER;

    /** Returns the lengths of a ring or a grid. */
    public int[] dimensions(int ranks) {
        int rows = ranks % 3 == 0 ? 3 : ranks % 2 == 0 ? 2 : 1;
        return this == RING ? new int[] {ranks} : new int[] {rows, ranks / rows};
    }

    /** Returns the ranks of a rank's own group. */
    public List<Integer> group(int ranks, int rank) {
        int cut = Math.max(1, ranks * 2 / 5 + (ranks == 4 ? 1 : 0)); // 1+1, 1+2, 2+2, 2+3, ... 3+6
        return this != INTER ? range(0, ranks) : rank < cut ? range(0, cut) : range(cut, ranks);
    }

    /** Returns the ranks that a rank's receive blocks come from. */
    public List<Integer> sources(int ranks, int rank) {
        if (this != GRAPH) {
            return destinations(ranks, rank);
        }
        List<Integer> sources = new ArrayList<>();
        for (int source = ranks - 1; source >= 0; source--) {
            sources.addAll(Collections.nCopies(Collections.frequency(destinations(ranks, source), rank), source));
        }
        return sources;
    }

    /** Returns the ranks that a rank's send blocks go to. */
    public List<Integer> destinations(int ranks, int rank) {
        int columns = GRID.dimensions(ranks)[1];
        return switch (this) {
            case WORLD -> range(0, ranks);
            case INTER -> group(ranks, group(ranks, rank).getFirst() == 0 ? ranks - 1 : 0);
            case RING -> List.of((rank + ranks - 1) % ranks, (rank + 1) % ranks);
            case GRID ->
                List.of(
                        (rank + ranks - columns) % ranks,
                        (rank + columns) % ranks,
                        rank % columns == 0 ? NULL_RANK : rank - 1,
                        rank % columns == columns - 1 ? NULL_RANK : rank + 1);
            case GRAPH ->
                new Random(SeededRandom.mix(ranks, rank))
                        .ints((ranks + rank + 1) % 5, 0, ranks)
                        .boxed()
                        .toList();
        };
    }

    /** Returns which of its source's send blocks arrives in a rank's receive block. */
    int sendBlock(int ranks, int rank, int block) {
        if (this == RING || this == GRID) {
            return block ^ 1; // what comes from the left was sent to the right
        }
        List<Integer> sources = sources(ranks, rank);
        List<Integer> destinations = destinations(ranks, sources.get(block));
        int parallel = Collections.frequency(sources.subList(0, block), sources.get(block));
        return IntStream.range(0, destinations.size())
                .filter(edge -> destinations.get(edge) == rank)
                .toArray()[parallel];
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
