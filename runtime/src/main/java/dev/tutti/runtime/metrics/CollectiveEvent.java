package dev.tutti.runtime.metrics;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A collective, for Java Flight Recorder. */
@Name("dev.tutti.Collective")
@Label("Collective")
@Description("One run of a collective on one rank")
public final class CollectiveEvent extends CallEvent {
    @Label("Component")
    public String component = "";

    @Label("Algorithm")
    public String algorithm = "";

    @Label("Call")
    @Description("Its number among the communicator's calls")
    public long call;
}
