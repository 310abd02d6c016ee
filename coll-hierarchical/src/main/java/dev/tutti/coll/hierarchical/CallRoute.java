package dev.tutti.coll.hierarchical;

import dev.tutti.coll.Algorithm;

/** How one call is carried out. */
sealed interface CallRoute {
    /** As collectives of the subgroups: the ranks of each host, and the leaders. */
    record InPhases() implements CallRoute {}

    /** As one schedule over all ranks. */
    record Scheduled(Algorithm algorithm) implements CallRoute {}

    /** By the modules below. */
    record HandedDown(String reason) implements CallRoute {}
}
