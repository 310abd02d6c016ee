package dev.tutti;

import java.lang.foreign.MemorySegment;

/**
 * Memory that each rank of a communicator lets the others read and write, with no call on its own part.
 *
 * <p>A rank may {@linkplain WindowAccess access} a target only in an {@linkplain WindowEpochs epoch}. Any thread may
 * call. A wait that ends early, or a member's death, fails the window on every rank: all later calls but
 * {@link #close} throw.
 *
 * @see Communicator#createWindow(Data)
 */
public non-sealed interface Window extends WindowAccess, WindowEpochs, AutoCloseable {
    /** Returns this rank's number, as in the communicator that made the window. */
    int rank();

    /** Returns the number of ranks. */
    int size();

    /** Returns the ranks, by their numbers in the job. */
    Group group();

    /** Returns how many bytes a rank exposes: 0 in a dynamic window. */
    long bytes(int rank);

    /** Returns the bytes in one step of a displacement at that rank. */
    int unit(int rank);

    /** Returns this rank's memory in an allocated or shared window. It is valid until the window is closed. */
    default MemorySegment segment() {
        return segment(rank());
    }

    /** Returns any rank's memory in a shared window, for plain loads and stores. {@link #sync} orders those. */
    MemorySegment segment(int rank);

    /**
     * Exposes more memory in a dynamic window, with no call from other ranks.
     *
     * @return the displacement of its first packed byte, for the program to tell them
     */
    long attach(Data memory);

    /** Withdraws the memory that was attached at that displacement. Once this returns, any access to it throws. */
    void detach(long displacement);

    /**
     * Completes this rank's accesses, waits until every rank has made this call, and closes the window: MPI's
     * {@code MPI_Win_free}. No lock may be held, and no {@link #start} or {@link #post} be open.
     */
    void free();

    /**
     * Frees what this rank holds for the window. It does not wait for others, and their later accesses to this rank
     * throw: so call it after a fence or a barrier, or call {@link #free}. With an exclusive lock held or an access not
     * complete, it fails the window.
     */
    @Override
    void close();
}
