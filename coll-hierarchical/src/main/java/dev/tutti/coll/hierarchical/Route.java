package dev.tutti.coll.hierarchical;

import dev.tutti.coll.Algorithm;

/** How one call is carried out. */
sealed interface Route {
    /** As collectives of the subgroups: the ranks of each host, and the leaders. */
    record InPhases() implements Route {}

    /** As one schedule over all ranks. */
    record Scheduled(Algorithm algorithm) implements Route {}

    /** By the modules below. */
    record HandedDown(String reason) implements Route {}
}
