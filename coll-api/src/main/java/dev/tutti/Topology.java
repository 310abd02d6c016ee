package dev.tutti;

import java.util.List;

/** One rank's neighbours, in the order of the blocks of the neighbourhood collectives. */
public sealed interface Topology permits Grid, Graph {
    /** Returns the ranks that it receives from; {@link Communicator#NULL_RANK} stands beyond a grid's edge. */
    List<Integer> sources();

    /** Returns the ranks that it sends to, likewise. */
    List<Integer> destinations();
}
