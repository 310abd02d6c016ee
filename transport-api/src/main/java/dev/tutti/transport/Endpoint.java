package dev.tutti.transport;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The way to one peer. The runtime claims room for a frame, writes the payload in place, and commits it. */
public interface Endpoint {
    /** What {@link #claim} returns when there is no room now. */
    long FULL = -1;

    /** Returns the longest payload of one frame, at least 1,024 bytes. */
    int maxPayload();

    /** Returns the longest message that is worth sending before its receiver has asked for it, in bytes. */
    int eagerLimit();

    /**
     * Finds room for a payload. A claim that is not committed has no effect. A broken endpoint stays full, and the
     * transport's next poll reports it as {@linkplain Receiver#lost lost}.
     *
     * @return the payload's offset in {@link #memory}, a multiple of 8, or {@link #FULL}
     */
    long claim(int length);

    /** Returns the native memory that the last successful claim lies in. */
    MemorySegment memory();

    /** Sends the frame that was last claimed. */
    void commit(long word0, long word1, long word2);

    /** Returns whether every committed frame will reach the peer with no further call on this rank. */
    default boolean flushed() {
        return true;
    }

    /**
     * Returns whether frames that the peer has sent may be under way where no poll finds them yet, as in a TCP connection.
     * If the peer dies, the runtime then waits until the transport reports it {@linkplain Receiver#lost lost}.
     */
    default boolean hasOpenStream() {
        return false;
    }

    /** Notes that no frame needs to reach the peer any more, so that {@link Transport#close} does not wait for it. */
    default void abandon() {}

    /** Returns why it has not connected so far. It is asked in order to tell the user. */
    default String obstacle() {
        return "no answer";
    }

    /** Returns direct access to the peer's memory, where the transport has it. */
    default Optional<RemoteMemory> remoteMemory() {
        return Optional.empty();
    }
}
