package dev.tutti.coll.trace;

import dev.tutti.Collective.Kind;

/**
 * The labels of a call in the trace. Many calls share one such record, so a batch sends it only once.
 *
 * @param ranks how many take part in each
 */
record Site(Kind kind, String communicator, int ranks, String component, String algorithm) {}
