package dev.tutti.runtime.job;

import dev.tutti.Communicator;

/**
 * A later domain that all of its ranks have agreed to keep.
 *
 * @param result what the call returns to the ranks that made it
 * @param newcomersWorld what a newcomer has as its world
 */
record Joined(Domain domain, Roster roster, Communicator result, Communicator newcomersWorld) {}
