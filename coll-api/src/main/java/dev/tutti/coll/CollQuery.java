package dev.tutti.coll;

import dev.tutti.mca.Parameters;

/** What a component knows when it is asked for an offer. */
public interface CollQuery extends Membership {
    /** Returns the component's parameters for this communicator. */
    Parameters parameters();

    /** Returns {@code coll_base_verbose}: above 0, the user wants choices and their reasons logged. */
    int verbosity();
}
