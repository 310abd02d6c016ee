package dev.tutti.coll;

import dev.tutti.Data;

/** A {@link Channel} whose calls wait until they have ended. A send may wait until its receiver has asked. */
public interface BlockingChannel {
    /** Sends all of the data. */
    void send(Data data, int peer);

    /** Receives exactly as many bytes as the data holds. */
    void recv(Data data, int peer);

    /** Sends and receives at once; the two must not overlap. */
    void sendrecv(Data send, int destination, Data receive, int source);

    /** Returns new memory for as many elements of the same datatype, with any contents, valid until the body ends. */
    Data scratchLike(Data data);
}
