package dev.tutti.runtime.config;

import dev.tutti.base.stack.Selection;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.mca.config.Framework;
import dev.tutti.mca.config.Mca;
import dev.tutti.transport.TransportComponent;

/** Everything that a job declares to the component architecture. */
public final class Frameworks {
    private Frameworks() {}

    /** Returns a builder that knows the frameworks, and the parameters that belong to no component. */
    public static Mca.Builder builder() {
        return Mca.builder()
                .framework(new Framework(CollComponent.FRAMEWORK, CollComponent.class, "Providers of collectives"))
                .framework(new Framework(
                        TransportComponent.FRAMEWORK, TransportComponent.class, "Ways to move bytes between ranks"))
                .framework(new Framework(
                        AlgorithmComponent.FRAMEWORK, AlgorithmComponent.class, "Further algorithms for tuned", true))
                .parameters("coll_base", Selection.PARAMETERS)
                .parameters(JobParameters.PREFIX, JobParameters.ALL);
    }
}
