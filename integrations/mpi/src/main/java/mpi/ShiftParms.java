package mpi;

/** A rank's two partners in a shift along a grid. */
public final class ShiftParms {
    private final int source;
    private final int destination;

    ShiftParms(int source, int destination) {
        this.source = source;
        this.destination = destination;
    }

    /** Returns the rank to receive from, or {@link MPI#PROC_NULL}. */
    public int getRankSource() {
        return source;
    }

    /** Returns the rank to send to, or {@link MPI#PROC_NULL}. */
    public int getRankDest() {
        return destination;
    }
}
