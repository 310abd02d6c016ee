package mpi;

/** The function of a program's own {@link Op}. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /**
     * Sets each of the items of {@code inoutvec} to {@code invec op inoutvec}, where {@code invec} is from the lower
     * ranks. It gets all items of the reduction at once, in arrays of the buffer's class, and must not communicate.
     */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
