package dev.tutti.coll.check;

import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.time.Duration;
import java.util.List;

/** An interposer for the checks that cost too much time to be always on. */
public final class CheckComponent implements CollComponent {
    /** Above the place of plugins' interposers, so that it sees the program's own calls. */
    private static final int PRIORITY = 1000;

    private static final Duration LONGEST = Duration.ofDays(365);

    static final Parameter<Boolean> ENABLE = Parameter.flag("enable", false)
            .help("Report buffers that change while they are sent, and compare op names and the order of primitives.");
    static final Parameter<Duration> WARN_AFTER = Parameter.duration("warn_after", Duration.ofSeconds(10))
            .atLeast(Duration.ofMillis(1))
            .atMost(LONGEST)
            .help("Log a rank that has not arrived at a collective once the next rank has waited this long.");
    static final Parameter<Duration> TIMEOUT = Parameter.duration("timeout", Duration.ZERO)
            .atLeast(Duration.ZERO)
            .atMost(LONGEST)
            .help("Fail a collective at which a rank has not arrived after this long. 0 waits for ever.");

    /** For {@link java.util.ServiceLoader}. */
    public CheckComponent() {}

    @Override
    public String name() {
        return "check";
    }

    @Override
    public String description() {
        return "Finds buffers that change while they are sent, and ops or datatypes that only look alike.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ENABLE, WARN_AFTER, TIMEOUT);
    }

    @Override
    public Offer query(CollQuery query) {
        if (!query.parameters().get(ENABLE)) {
            return Offer.decline("it is off until coll_check_enable is set");
        }
        return Offer.observer(PRIORITY, CheckModule::new);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.handedDown();
    }
}
