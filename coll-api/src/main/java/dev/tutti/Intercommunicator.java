package dev.tutti;

import java.util.Map;

/**
 * A communicator between two groups. {@link #rank} and {@link #size} are those of this rank's own group; sources,
 * destinations, roots and blocks are those of the other. A collective gives each group what the other one contributes.
 * There are no scans, topologies or in-place forms, and a split gives an intercommunicator for each color.
 */
public interface Intercommunicator extends Communicator {
    /** As the root: this rank is it. The rest of its group give {@link #NULL_RANK}, and the other group its rank. */
    int ROOT = -3;

    /** Returns the number of ranks in the other group. */
    int remoteSize();

    /** Returns the other group. */
    Group remoteGroup();

    /** Makes one communicator of both groups. The group that says {@code high} comes second. */
    Communicator merge(boolean high);

    @Override
    default Intercommunicator dup() {
        return dup(Map.of());
    }

    @Override
    Intercommunicator dup(Map<String, String> parameters);

    @Override
    default Intercommunicator split(int color, int key) {
        return split(color, key, Map.of());
    }

    @Override
    Intercommunicator split(int color, int key, Map<String, String> parameters);
}
