package mpi;

/** What an error leads to. The three in {@link MPI} are all there are. */
public final class Errhandler {
    Errhandler() {}
}
