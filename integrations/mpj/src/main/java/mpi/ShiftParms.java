package mpi;

/** The two partners of a shift along a grid; beyond an edge, {@link MPI#PROC_NULL}. */
public final class ShiftParms {
    /** The rank to receive from. */
    public int rank_source;

    /** The rank to send to. */
    public int rank_dest;

    ShiftParms(int source, int destination) {
        rank_source = source;
        rank_dest = destination;
    }
}
