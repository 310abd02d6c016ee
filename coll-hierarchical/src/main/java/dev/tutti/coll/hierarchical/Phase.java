package dev.tutti.coll.hierarchical;

import dev.tutti.Collective;
import dev.tutti.Communicator;

/** One part of a call: a collective of a subgroup. */
record Phase(Communicator group, Collective call) {}
