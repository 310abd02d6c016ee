package dev.tutti;

import java.util.Optional;

/**
 * A communicator's messages between two ranks. A receive takes the earliest message that fits its source and tag, and
 * two messages from one sender never overtake each other. Tags are not negative.
 */
public interface PointToPoint {
    /** As the source of a receive or probe: whichever rank sends. */
    int ANY_SOURCE = -1;

    /** As the tag of a receive or probe: whichever tag. */
    int ANY_TAG = -1;

    /** A rank that is not there: a send to it or a receive from it ends at once and moves nothing. */
    int NULL_RANK = -2;

    /** Sends a message, and returns when the buffer may be changed. That may be only once the receiver has asked. */
    void send(Data data, int destination, int tag);

    /** Sends a message, and returns when the mode says. */
    void send(Data data, int destination, int tag, SendMode mode);

    /** Sends a message, and returns only once a receive has matched it. */
    void ssend(Data data, int destination, int tag);

    /**
     * Receives a message into the start of the buffer.
     *
     * @throws TruncationException if it is longer than the buffer; the message is then used up
     */
    Status recv(Data data, int source, int tag);

    /** Sends and receives at once, so that ranks which all do so cannot block each other. */
    Status sendrecv(Data send, int destination, int sendTag, Data receive, int source, int receiveTag);

    /** As {@link #sendrecv}, with one buffer: what it holds is sent, and then replaced by what is received. */
    Status sendrecvReplace(Data data, int destination, int sendTag, int source, int receiveTag);

    /** Starts a {@link #send}. */
    Request isend(Data data, int destination, int tag);

    /** Starts a send that ends when the mode says. */
    Request isend(Data data, int destination, int tag, SendMode mode);

    /** Starts an {@link #ssend}. */
    Request issend(Data data, int destination, int tag);

    /** Starts a {@link #recv}. */
    Request irecv(Data data, int source, int tag);

    /** Prepares a send that can be started many times. */
    PersistentRequest persistentSend(Data data, int destination, int tag, SendMode mode);

    /** Prepares a receive that can be started many times. */
    PersistentRequest persistentRecv(Data data, int source, int tag);

    /** Waits for a message, and describes it without receiving it. */
    Status probe(int source, int tag);

    /** Describes a message that has arrived, if there is one, without receiving it. Else throws if the source is dead. */
    Optional<Status> iprobe(int source, int tag);

    /**
     * Returns the set of {@linkplain Datatype#primitives primitives} in the message that a probe has described. It is
     * 0 for plain bytes, for an empty message, and if no message with that source and tag is waiting any more.
     */
    default int primitivesOf(Status probed) {
        return 0;
    }

    /** Waits for a message and sets it aside: the safe probe when several threads receive. */
    Message mprobe(int source, int tag);

    /** Sets aside a message that has arrived, if there is one. Else throws if the source is dead. */
    Optional<Message> improbe(int source, int tag);
}
