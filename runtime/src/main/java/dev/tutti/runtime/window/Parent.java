package dev.tutti.runtime.window;

import dev.tutti.Group;
import java.util.List;
import java.util.Optional;

/** What a window needs of the communicator that creates it. */
public interface Parent {
    /** Throws if it cannot make a window now. */
    void checkUsable();

    int rank();

    Group group();

    /** Returns every rank's bytes, as one of the communicator's collectives. */
    List<byte[]> allgather(byte[] mine);

    /** Returns a service of the transport between this rank and another. */
    <T> Optional<T> service(int peer, Class<T> type);
}
