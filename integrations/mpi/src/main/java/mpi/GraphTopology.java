package mpi;

import dev.tutti.Communicator;
import dev.tutti.Graph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The arguments of {@code MPI_Graph_create}: all nodes' neighbours in one array, and where each node's list ends. */
final class GraphTopology {
    private final int[] index;
    private final int[] edges;

    GraphTopology(int[] index, int[] edges) {
        this.index = index.clone();
        for (int node = 0; node < index.length; node++) {
            MpiArguments.notNegative(index[node] - start(node), MPI.ERR_ARG, "The degree of node " + node);
        }
        this.edges = MpiArguments.prefix(start(index.length), edges, "edges");
        if (Arrays.stream(this.edges).anyMatch(node -> node < 0 || node >= index.length)) {
            throw new ErrorClassException(
                    MPI.ERR_ARG, "edges names a node that is not from 0 to " + (index.length - 1) + ".");
        }
    }

    GraphParms parameters() {
        return new GraphParms(index, edges);
    }

    int[] neighbors(int node) {
        if (node < 0 || node >= index.length) {
            throw new ErrorClassException(MPI.ERR_RANK, node + " is not from 0 to " + (index.length - 1) + ".");
        }
        return Arrays.copyOfRange(edges, start(node), index[node]);
    }

    /** MPI allows an edge that only one end lists, as long as no neighbourhood collective is called. */
    Communicator arrange(Communicator nodes) {
        int[][] lists =
                IntStream.range(0, index.length).mapToObj(this::neighbors).toArray(int[][]::new);
        Map<Graph.Edge, Integer> balance = new HashMap<>();
        for (int node = 0; node < lists.length; node++) {
            for (int other : lists[node]) {
                balance.merge(new Graph.Edge(node, other), 1, Integer::sum);
                balance.merge(new Graph.Edge(other, node), -1, Integer::sum);
            }
        }
        return balance.values().stream().allMatch(excess -> excess == 0) ? nodes.graph(lists) : nodes.split(0, 0);
    }

    private int start(int node) {
        return node == 0 ? 0 : index[node - 1];
    }
}
