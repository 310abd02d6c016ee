package dev.tutti.coll.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** A collective, for Java Flight Recorder. */
@Name("dev.tutti.Collective")
@Label("Collective")
@Category("Tutti")
@Description("One run of a collective on one rank")
@StackTrace(false)
final class CollectiveEvent extends Event {
    @Label("Rank")
    @Description("The rank in the job")
    int rank;

    @Label("Operation")
    String operation = "";

    @Label("Bytes")
    @DataAmount
    long bytes;

    @Label("Communicator")
    String communicator = "";

    @Label("Component")
    String component = "";

    @Label("Algorithm")
    String algorithm = "";

    @Label("Call")
    @Description("Its number among the communicator's calls")
    long call;

    @Label("Failed")
    boolean failed;

    /** Returns one that has begun, or null if no recording wants it. */
    static @Nullable CollectiveEvent begun() {
        CollectiveEvent event = new CollectiveEvent();
        if (!event.isEnabled()) {
            return null;
        }
        event.begin();
        return event;
    }

    void commit(int jobRank, Span span, boolean hasFailed) {
        rank = jobRank;
        operation = span.site.kind().toString();
        bytes = span.bytes;
        communicator = span.site.communicator();
        component = span.site.component();
        algorithm = span.site.algorithm();
        call = span.call;
        failed = hasFailed;
        commit();
    }
}
