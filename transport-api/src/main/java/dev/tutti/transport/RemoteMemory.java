package dev.tutti.transport;

import java.lang.foreign.MemorySegment;

/** Reads a peer's native memory with a single copy. */
public interface RemoteMemory {
    /** Returns the length in bytes from which a read is faster than frames. */
    long threshold();

    /**
     * Fills native memory from the peer's address space. Blocks for as long as the copy takes.
     *
     * @return false if the system refused, and the bytes must travel as frames
     */
    boolean read(long address, MemorySegment target);
}
