package dev.tutti.transport;

import java.lang.foreign.MemorySegment;

/** Reads a peer's native memory with a single copy. */
public interface RemoteMemory {
    /** The key of memory that the peer can read by its address alone. */
    long NO_KEY = 0;

    /** What {@link #expose} returns when the bytes must travel as frames. */
    long NOT_EXPOSED = -1;

    /** Returns the length in bytes from which a read is faster than frames. */
    long threshold();

    /**
     * Fills native memory from the peer's address space. Blocks for as long as the copy takes.
     *
     * @return false if the system refused, and the bytes must travel as frames
     */
    boolean read(long address, MemorySegment target);

    /** Reads memory that the peer has {@linkplain #expose exposed}. With a key, it fails once that is concealed. */
    default boolean read(long address, long key, MemorySegment target) {
        return read(address, target);
    }

    /**
     * Lets the peer read this rank's native memory.
     *
     * @return {@link #NO_KEY}, {@link #NOT_EXPOSED}, or a key for the peer, which must be concealed later
     */
    default long expose(MemorySegment source) {
        return NO_KEY;
    }

    /** Takes a key back: the memory is read no more after this returns. */
    default void conceal(long key) {}
}
