package dev.tutti;

/**
 * A file that the ranks of a communicator have opened together, with the model of MPI-IO.
 *
 * <p>Each rank has a {@linkplain #setView view}: the bytes of the file that it sees. A call moves its data's packed bytes
 * from or to the view, at a {@link Position}. Offsets and pointers count the view's etypes, at first bytes.
 *
 * <p>A method that is called collective is called by all ranks in the same order, and throws a {@link
 * FileFailedException} on all or on none. The other methods are for any rank and any thread. If ranks disagree on a
 * call, a member dies, or a wait for other ranks or for a request ends early, the file fails: no later collective
 * call succeeds on any rank.
 *
 * <p>A rank reads what it has written itself. It is sure to read what another has written after a {@link #sync}, or in
 * {@linkplain #setAtomic atomic mode}.
 *
 * @see Communicator#openFile
 */
public interface SharedFile extends AutoCloseable {
    /** Where in the view a call reads or writes. */
    sealed interface Position {}

    /** An explicit offset, in etypes. A call there moves no pointer. */
    record Offset(long etypes) implements Position {}

    /** A position that each call moves on as it starts, by the length of its data, even past the end of the file. */
    enum Pointer implements Position {
        /** This rank's own. */
        INDIVIDUAL,
        /**
         * One for all ranks, whose views should then be equal. Collective calls take their places in rank order, and
         * others in the order that they come.
         */
        SHARED
    }

    /** What a {@link #seek} counts from. */
    enum Whence {
        /** The start of the view. */
        START,
        /** Where the pointer is. */
        CURRENT,
        /** The first etype of the view that lies beyond the file's last byte. */
        END
    }

    /** Returns the position at an explicit offset. */
    static Position at(long offset) {
        return new Offset(offset);
    }

    /**
     * Sets this rank's view, collectively, and sets both pointers to 0. The rank sees the bytes of {@code filetype},
     * repeated by its extent from byte {@code displacement} of the file.
     *
     * @param etype the unit of offsets and pointers, of the same size on all ranks. That size must divide the filetype's,
     *     and that of each call's data.
     */
    void setView(long displacement, Datatype etype, Datatype filetype);

    /** Reads until the data is full or the file ends. The status tells how much that was. */
    Status read(Position position, Data data);

    /** Writes all of the data. If that fails, the next {@link #sync} or {@link #close} also throws, on every rank. */
    void write(Position position, Data data);

    /** A collective {@link #read}, in which the ranks read large pieces and deal out the short blocks in them. */
    Status readAll(Position position, Data data);

    /** A collective {@link #write}, which gathers the ranks' short blocks into large writes. */
    void writeAll(Position position, Data data);

    /** Starts a {@link #read}. */
    Request iread(Position position, Data data);

    /** Starts a {@link #write}. */
    Request iwrite(Position position, Data data);

    /** Starts a {@link #readAll}. It moves the shared pointer only once all ranks have started it. */
    Request ireadAll(Position position, Data data);

    /**
     * Starts a {@link #writeAll}. It moves the shared pointer only once all ranks have started it. If it fails, the next
     * {@link #sync} or {@link #close} also throws.
     */
    Request iwriteAll(Position position, Data data);

    /** Returns a pointer's offset. */
    long position(Pointer pointer);

    /** Moves a pointer. For the shared one this is collective, with the same arguments on all ranks. */
    void seek(Pointer pointer, long offset, Whence whence);

    /** Returns which byte of the file an offset in this rank's view stands for. */
    long byteOffset(long offset);

    /** Returns the file's length in bytes. */
    long size();

    /** Cuts the file to so many bytes or extends it with zeros, collectively. */
    void setSize(long size);

    /** Makes sure, collectively, that the disk has room for so many bytes of the file. It may grow, and never shrinks. */
    void preallocate(long size);

    /**
     * Switches atomic mode, collectively. In it each rank's read or write happens as a whole, before or after any other
     * through this object, gaps or not. Ranks then write one at a time, and collective calls gather nothing.
     */
    void setAtomic(boolean atomic);

    /** Returns whether it is in atomic mode, which at first it is not. */
    boolean isAtomic();

    /** Waits for this rank's requests, and collectively forces all ranks' writes to the disk. */
    void sync();

    /**
     * Waits for this rank's requests, and closes the file collectively: once it returns, all ranks' writes are in the
     * file. It does not force them to the disk. A file that has failed is closed without waiting, and this throws why.
     */
    @Override
    void close();
}
