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
     * Wakes a rank of the job if it sleeps. Call it after a {@linkplain Words#setVolatile volatile} store that the rank may be waiting for; it costs
     * one load of a cached word otherwise.
     */
    void wake(int rank);

    /**
     * Readies bytes that only this rank has read, for their writer to fill again. Their contents are lost, so it must
     * come before the store that frees them. On some processors it doubles the rate.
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
