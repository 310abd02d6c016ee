package dev.tutti.coll;

import dev.tutti.mca.Component;

/** A provider of collectives. For each communicator, the components' modules are stacked by priority. */
public interface CollComponent extends Component {
    /** The framework's name, which is also the parameter that lists the components to use. */
    String FRAMEWORK = "coll";

    @Override
    default String framework() {
        return FRAMEWORK;
    }

    /** Says whether and how it would serve a communicator. It must not communicate, and must answer alike on all ranks. */
    Offer query(CollQuery query);

    /** Says what its module would do with a call of a kind that it offered. There is no job, so it cannot communicate. */
    default Handling explain(CollQuery query, Shape shape) {
        return Handling.direct();
    }
}
