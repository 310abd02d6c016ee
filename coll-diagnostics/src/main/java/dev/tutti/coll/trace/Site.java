package dev.tutti.coll.trace;

import dev.tutti.Collective.Kind;

/**
 * What many calls have in common.
 *
 * @param ranks how many take part in each
 */
record Site(Kind kind, String communicator, int ranks, String component, String algorithm) {}
