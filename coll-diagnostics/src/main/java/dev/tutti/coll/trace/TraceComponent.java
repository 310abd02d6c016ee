package dev.tutti.coll.trace;

import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.time.Duration;
import java.util.List;

/** An interposer: it records each collective and point-to-point call of each rank, for one timeline. */
public final class TraceComponent implements CollComponent {
    /** Above {@code check}, so that a call which waits there is shown too. */
    private static final int PRIORITY = 1010;

    static final Parameter<String> FILE = Parameter.text("file", "")
            .path()
            .local()
            .help("Write a timeline of all ranks' calls to this file on rank 0's host, for Perfetto.");
    static final Parameter<Integer> RATE = Parameter.integer("rate", 2_000)
            .atLeast(0)
            .local()
            .help(
                    "The calls a second that a rank shows one by one, averaged over 50 s; it only counts the rest. 0 is no limit.");
    static final Parameter<Duration> LINGER = Parameter.duration("linger", Duration.ofSeconds(2))
            .atLeast(Duration.ZERO)
            .atMost(Duration.ofDays(365))
            .local()
            .help("Rank 0 leaves the job once the others have, or have reported no call for this long.");

    /** For {@link java.util.ServiceLoader}. */
    public TraceComponent() {}

    @Override
    public String name() {
        return "trace";
    }

    @Override
    public String description() {
        return "Records each collective and point-to-point call in a timeline of all ranks.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FILE, RATE, LINGER);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.parameters().get(FILE).isEmpty()) {
            return Offer.decline("it is off until coll_trace_file is set");
        }
        return Offer.observer(PRIORITY, TraceModule::new);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.handedDown();
    }
}
