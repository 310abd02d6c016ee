package dev.tutti.transport;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * One-sided access to registered memory, which a transport may offer as a service. The target's processor takes no part,
 * except that its transport must be polled for the first operation between two ranks to get through.
 *
 * <p>A peer is a rank of the job that the transport was chosen for, or this rank itself. An operation is never refused
 * for want of room: it is queued, and its {@link Completion} is called once, from a later {@link Transport#poll}.
 * Operations to one peer take effect in order, except that one may overtake an earlier read or atomic operation that
 * has not completed. They are not ordered against frames. A failure also fails the other operations under way between
 * the two ranks; later ones start afresh. Completions and signals are reported in the order in which they happened.
 *
 * <p>A range outside its registration or key throws {@link IndexOutOfBoundsException}, and nothing is started.
 */
public interface Rdma {
    /** The largest value that a signal carries. */
    int MAX_SIGNAL = 255;

    /** Is told how an operation ended. It may start operations and close registrations, but must not poll or throw. */
    interface Completion {
        /** The bytes are in place. {@code fetched} is the word's old value for an atomic operation, and else 0. */
        void completed(long fetched);

        /** The operation with that rank of the job failed, and may have been done in part. */
        void failed(int peer, String status);
    }

    /** Is told of {@linkplain #writeAndSignal signals}, under the same rules as a {@link Completion}. */
    @FunctionalInterface
    interface Listener {
        /** A write of so many bytes by that rank of the job is in place. */
        void signalled(int peer, int value, long length);
    }

    /** Memory that the device may reach. It is closed with its transport at the latest. */
    interface Registration extends AutoCloseable {
        /** Returns the memory, which must not be touched after {@link #close} if it was allocated here. */
        MemorySegment memory();

        /** Returns what a peer needs in order to read and write all of it. */
        Key key();

        /** Sets the listener for the signals that come with writes to this memory. */
        void listen(Listener listener);

        /** Ends access by peers. This rank's operations on it that are still under way may fail. */
        @Override
        void close();
    }

    /** Names a peer's registration. Whoever holds it has the memory, so send it only through the job's messages. */
    record Key(long address, long length, long token) {}

    /** What this rank's operations have done, counted as they complete. Long messages that it read are included. */
    record Counters(long bytesWritten, long bytesRead, long atomics) {}

    /**
     * Allocates and registers zeroed memory, aligned to a page, which lives exactly as long as its registration.
     *
     * @throws IOException if the system refuses, most likely for the locked-memory limit
     */
    Registration allocate(long bytes) throws IOException;

    /**
     * Registers writable native memory. Close the registration before the memory's arena: one that is found to have
     * outlived its arena is closed by the next poll, and no operation starts on it.
     *
     * @throws IOException if the system refuses, most likely for the locked-memory limit
     */
    Registration register(MemorySegment memory) throws IOException;

    /**
     * Returns whether operations are known to get through to a peer, and else begins to find out. A poll then returns
     * true once there is an answer. It is for a caller that could use messages instead: others need not ask, but their
     * operations take much longer to fail.
     *
     * @throws IOException if they do not, which takes a few seconds at most to find
     */
    default boolean connect(int peer) throws IOException {
        return true;
    }

    /** Copies bytes to a peer. The source must stay unchanged until completion. */
    void write(int peer, Registration source, long from, Key target, long to, long length, Completion completion);

    /**
     * Writes at most {@link #maxSignalledWrite} bytes, or none, with immediate data: once they are in place, the peer
     * wakes, and its poll gives {@code value} to the target's {@link Listener}.
     */
    void writeAndSignal(
            int peer,
            Registration source,
            long from,
            Key target,
            long to,
            long length,
            int value,
            Completion completion);

    /** Returns the longest write that can carry a signal, in bytes. */
    long maxSignalledWrite();

    /** Copies bytes from a peer. */
    void read(int peer, Key source, long from, Registration target, long to, long length, Completion completion);

    /**
     * Returns whether the device has the two atomic operations. They work on a {@code long} in native byte order whose
     * address is a multiple of 8, and are atomic against each other only, not against any processor.
     */
    boolean hasAtomics();

    /** Adds to a word of a peer. */
    void fetchAdd(int peer, Key target, long at, long addend, Completion completion);

    /** Replaces a word of a peer if it has the expected value. */
    void compareSwap(int peer, Key target, long at, long expected, long replacement, Completion completion);

    /** Returns the counts so far. */
    Counters counters();
}
