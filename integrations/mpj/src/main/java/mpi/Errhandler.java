package mpi;

/** One of the two error handlers in {@link MPI}. Under both, a failure is thrown. */
public final class Errhandler {
    Errhandler() {}
}
