package mpi;

/** An object that the program can give up. */
public interface Freeable {
    /** Makes it a null object. Calls under way that use it still complete. */
    void free() throws MPIException;
}
