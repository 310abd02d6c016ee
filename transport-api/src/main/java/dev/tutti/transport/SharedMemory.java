package dev.tutti.transport;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** The {@linkplain Transport#service service} of a transport whose ranks can map each other's memory. */
public interface SharedMemory {
    /** The attribute of a transport that has this service. */
    String ATTRIBUTE = "shared_memory";

    /** Makes a region of zeros, page-aligned and with all its pages; throws with the fix if there is no room. */
    Region create(long bytes) throws IOException;

    /** Returns the length of the regions that this rank has made and not closed. */
    long bytesCreated();

    /** Maps the region with that token, which its maker has not closed yet. */
    Region map(byte[] token) throws IOException;

    /**
     * Wakes a rank of the job if it sleeps. Call it after a {@linkplain Words#setVolatile volatile} store that the rank
     * may be waiting for. If the rank is awake, it costs one load of a cached word.
     */
    void wake(int rank);

    /**
     * Lets a reader give the cache lines of some bytes back to their writer, by storing into them. On some processors
     * that doubles the rate. The contents are lost, so no other rank may read them, and the call must come before the
     * store that frees them.
     */
    default void handBack(Words memory, int offset, int length) {}

    /** Memory that several ranks have mapped. It is freed when the last of them has closed it, or has died. */
    interface Region extends AutoCloseable {
        /** Returns the memory, which any thread may use until the region is closed. */
        MemorySegment memory();

        /** Returns what another rank needs to map it. */
        byte[] token();

        @Override
        void close();
    }
}
