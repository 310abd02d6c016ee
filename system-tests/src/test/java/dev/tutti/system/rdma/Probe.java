package dev.tutti.system.rdma;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.transport.Rdma;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A component that does nothing but reach each rank's transport, so that a test can read its counters. */
final class Probe implements CollComponent {
    private final Map<Integer, Rdma> services = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "probe";
    }

    @Override
    public String description() {
        return "Reads the transport's counters.";
    }

    @Override
    public Offer query(CollQuery query) {
        return Offer.of(100, Set.of(Kind.EXSCAN), context -> {
            context.service(Rdma.class).ifPresent(rdma -> services.put(context.jobRank(context.rank()), rdma));
            return call -> context.below().prepare(call);
        });
    }

    boolean reachedAny() {
        return !services.isEmpty();
    }

    Rdma.Counters counters(Communicator world) {
        return services.get(world.rank()).counters();
    }
}
