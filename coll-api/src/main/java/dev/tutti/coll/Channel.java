package dev.tutti.coll;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;

/**
 * The messages of one task. Sends and receives start at once and never wait. Between two ranks they pair up in order,
 * and each pair must be of the same length, even 0. Offsets and lengths are in packed bytes.
 *
 * <p>A peer is a rank of the communicator, this one included. In an intercommunicator the other group follows this
 * rank's own: its rank r is the peer {@code size() + r}.
 */
public interface Channel extends AutoCloseable {
    /** Starts a send. A short one has usually ended on return. */
    void send(Data data, long offset, long length, int peer);

    /** Starts a receive. */
    void receive(Data data, long offset, long length, int peer);

    /**
     * Starts a receive that is reduced as it arrives, with no copy in between: {@code target = incoming op own}, or
     * {@code own op incoming}. The target may be the very range that {@code own} is.
     */
    void receiveReduce(
            Op op,
            Datatype type,
            boolean incomingOnLeft,
            Data own,
            long ownOffset,
            Data target,
            long targetOffset,
            long length,
            int peer);

    /** Returns whether every send and receive that was started has ended; throws if one failed. */
    boolean idle();

    /**
     * Returns at least so many bytes of pooled memory, with any contents, valid until the channel closes. A call for
     * more than before gives other memory, and ends the validity of the earlier.
     */
    Data scratch(long bytes);

    /** Returns the channel's {@link #scratch} as room for as many elements of the same datatype as some data has. */
    default Data scratchLike(Data data) {
        Datatype type = data.type();
        long origin = type.origin(data.count());
        // The origin lies beyond the span if all elements lie below it.
        Data memory = scratch(Math.max(origin, type.span(data.count()) + Math.max(0, type.trueLowerBound())));
        return memory.slice(origin, 0).as(data.count(), type);
    }

    /** Abandons what has not ended, and gives the channel back: it must not be used again. */
    @Override
    void close();
}
