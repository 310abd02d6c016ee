package dev.tutti.coll;

import dev.tutti.mca.Component;
import dev.tutti.mca.Parameters;

/** What a component knows when it is asked for an offer. */
public interface CollQuery extends Membership {
    /** Returns the component's parameters for this communicator. */
    Parameters parameters();

    /** Returns the parameters, for this communicator, of a component that {@linkplain Component#boundTo extends} this one. */
    Parameters parametersOf(Component extension);

    /** Returns {@code coll_base_verbose}: above 0, the user wants choices and their reasons logged. */
    int verbosity();
}
