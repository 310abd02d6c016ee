package dev.tutti.runtime.metrics;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A send, receive or probe, for Java Flight Recorder. */
@Name("dev.tutti.PointToPoint")
@Label("Point-to-Point Call")
@Description("One send, receive or probe on one rank")
public final class PointToPointEvent extends CallEvent {
    @Label("Peer")
    @Description("The destination or source, as a rank of the communicator")
    public int peer;

    @Label("Tag")
    public int tag;
}
