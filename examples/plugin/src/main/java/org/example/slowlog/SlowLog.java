package org.example.slowlog;

import dev.tutti.Collective;
import dev.tutti.coll.*;
import dev.tutti.mca.Parameter;
import java.time.Duration;
import java.util.*;
import org.slf4j.LoggerFactory;

/** Logs each collective that takes long. The rank that logs nothing is the one that the others waited for. */
public final class SlowLog implements CollComponent {
    private static final Parameter<Duration> LIMIT =
            Parameter.duration("limit", Duration.ofSeconds(1)).local().help("Log calls that take this long.");

    public String name() {
        return "slowlog";
    }

    public String description() {
        return "Logs each collective that takes long.";
    }

    public List<Parameter<?>> parameters() {
        return List.of(LIMIT);
    }

    public Offer query(CollQuery query) {
        return Offer.of(100, EnumSet.allOf(Collective.Kind.class), context -> call -> timed(call, context));
    }

    private static Task timed(Collective call, CollContext context) {
        Task below = context.below().prepare(call);
        long limit = context.parameters().get(LIMIT).toNanos();
        return new Task() {
            private long started;

            public void start() {
                started = System.nanoTime();
                below.start();
            }

            public boolean test() {
                if (!below.test()) {
                    return false;
                }
                long took = System.nanoTime() - started;
                if (took >= limit) {
                    LoggerFactory.getLogger(SlowLog.class)
                            .warn("Rank {} spent {} ms in {}", context.rank(), took / 1_000_000, call.kind());
                }
                return true;
            }

            public void close() {
                below.close();
            }
        };
    }
}
