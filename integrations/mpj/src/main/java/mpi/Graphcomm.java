package mpi;

import dev.tutti.Communicator;
import java.util.Arrays;

/** A communicator whose ranks form a graph. */
public final class Graphcomm extends Intracomm {
    private final int[] index;
    private final int[] edges;

    Graphcomm(CommDelegate delegate, int[] index, int[] edges) {
        super(delegate);
        this.index = index;
        this.edges = edges;
    }

    @Override
    public Object clone() {
        return new Graphcomm(derive(Communicator::dup), index, edges);
    }

    @Override
    public int Topo_test() {
        return MPI.GRAPH;
    }

    /** Returns the graph. */
    public GraphParms Get() {
        GraphParms graph = new GraphParms();
        graph.index = index.clone();
        graph.edges = edges.clone();
        return graph;
    }

    /** Returns a rank's neighbours. */
    public int[] Neighbours(int rank) {
        if (rank < 0 || rank >= index.length) {
            throw new MPIException("The rank " + rank + " is not from 0 to " + (index.length - 1) + ".");
        }
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }

    /** Returns the rank that this one would have in such a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) {
        return Rank() < nodes(index, edges, Size()) ? Rank() : MPI.UNDEFINED;
    }

    static int nodes(int[] index, int[] edges, int ranks) {
        if (index.length > ranks) {
            throw new MPIException("A graph of " + index.length + " nodes cannot be made of " + ranks + " ranks.");
        }
        int used = 0;
        for (int end : index) {
            if (end < used || end > edges.length) {
                throw new MPIException(
                        "The index must not fall, nor pass the " + edges.length + " edges, but has " + end + ".");
            }
            used = end;
        }
        if (Arrays.stream(edges, 0, used).anyMatch(node -> node < 0 || node >= index.length)) {
            throw new MPIException("An edge leads to none of the nodes 0 to " + (index.length - 1) + ".");
        }
        return index.length;
    }
}
