package dev.tutti.coll;

import dev.tutti.Topology;
import java.util.Optional;
import java.util.Set;

/** A rank's place in a communicator. */
public interface Membership {
    /** Returns this rank's number in its group. */
    int rank();

    /** Returns the number of ranks in its group. */
    int size();

    /** Returns the number of ranks in an intercommunicator's other group, else 0. */
    int remoteSize();

    /** Returns the name of the host that a rank of its group runs on. */
    String host(int rank);

    /** Returns its neighbours, if the communicator is Cartesian or a graph. */
    Optional<Topology> topology();

    /** Returns the number in the job of a rank of its group, or of another {@link Channel} peer, by which transports know it. */
    default int jobRank(int rank) {
        return rank;
    }

    /**
     * Returns what the transport advertises on every rank, if one transport connects all pairs of ranks; else nothing.
     * It is the same on all of them.
     */
    default Set<String> attributes() {
        return Set.of();
    }
}
