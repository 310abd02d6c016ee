package dev.tutti.transport;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** One rank's open transport. */
public interface Transport extends AutoCloseable {
    /**
     * Returns what a peer needs in order to reach this rank. It travels only over connections that have proved the
     * job's secret.
     */
    byte[] address();

    /** Returns whether this transport can reach the peer with that {@link #address}. Asked once for each peer. */
    boolean reaches(int peer, byte[] address);

    /**
     * Returns how long it may take to connect two running ranks, if {@link #reaches} cannot be sure. A pair that takes
     * longer, or is lost before its first message, then uses the next transport. It must be present on all ranks or none.
     */
    default Optional<Duration> fallbackAfter() {
        return Optional.empty();
    }

    /**
     * Returns the endpoint for a peer that this transport was chosen for, first or as a fallback. Called once for each such peer before the
     * first {@link #poll}, so connections and buffers should wait for the first frame.
     */
    Endpoint endpoint(int peer, byte[] address);

    /**
     * Moves buffered bytes on, and delivers what has arrived: at most one frame from each peer, so that a message stays
     * in the transport until the program has had the chance to ask for it.
     *
     * @return whether anything happened
     */
    boolean poll();

    /**
     * Arranges that the {@linkplain TransportContext#sleepSelector selector} wakes when a frame arrives, or when an
     * endpoint that refused a claim or is not flushed can go on. Other methods may be called before {@link #disarm}.
     *
     * @return false if that is so already, and the rank must not sleep
     */
    boolean arm();

    /** Ends the sleep that {@link #arm} prepared, whatever that returned. The next poll sees what woke the rank. */
    void disarm();

    /** Returns the names of what it can do on this rank, by which coll components choose their offers. */
    default Set<String> attributes() {
        return Set.of();
    }

    /** Returns a way to use it other than by frames, such as {@link SharedMemory}, if it has one of that type. */
    default <T> Optional<T> service(Class<T> type) {
        return type.isInstance(this) ? Optional.of(type.cast(this)) : Optional.empty();
    }

    /** Frees everything. Flushed frames still reach peers that live; this may block briefly to see to that. */
    @Override
    void close();
}
