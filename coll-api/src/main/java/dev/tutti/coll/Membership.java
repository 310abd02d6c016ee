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

    /**
     * Returns the number by which transports and companions know a rank of its group, or another {@link Channel} peer. That
     * is its rank in the world: the job's first, or the one that a call such as {@code grow} has made.
     */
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
