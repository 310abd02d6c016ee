package dev.tutti.transport;

import java.lang.foreign.MemorySegment;

/** The runtime's end of a transport. It does not call back into the transport, except for {@link RemoteMemory}. */
public interface Receiver {
    /** Takes one frame. Its payload is {@code length} bytes of native {@code memory}, valid during this call only. */
    void deliver(int peer, long word0, long word1, long word2, MemorySegment memory, long offset, int length);

    /** Notes that no more can pass to or from a peer, after the last of its frames was delivered. */
    void lost(int peer, String reason);
}
