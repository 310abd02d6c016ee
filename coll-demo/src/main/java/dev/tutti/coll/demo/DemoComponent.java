package dev.tutti.coll.demo;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.mca.Parameter;
import java.util.EnumSet;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An interposer: it logs each collective, and hands it to the modules below. */
public final class DemoComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 0).atLeast(0).help("Its place in the stack: 100 sees every call, 0 is off.");
    private static final Parameter<Integer> VERBOSE =
            Parameter.integer("verbose", 0).atLeast(0).local().help("From 10, log every call.");

    @Override
    public String name() {
        return "demo";
    }

    @Override
    public String description() {
        return "Logs each collective and hands it to the component below.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY, VERBOSE);
    }

    @Override
    public Offer query(CollQuery query) {
        int priority = query.parameters().get(PRIORITY);
        return priority == 0
                ? Offer.decline("it is off until coll_demo_priority is set")
                : Offer.of(priority, EnumSet.allOf(Kind.class), DemoComponent::module);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.handedDown();
    }

    private static CollModule module(CollContext context) {
        if (context.parameters().get(VERBOSE) < 10) {
            return call -> context.below().prepare(call);
        }
        Logger log = LoggerFactory.getLogger(DemoComponent.class);
        String scope = context.remoteSize() == 0 ? "intra" : "inter";
        return call -> new Logged(context.below().prepare(call), log, "In demo " + call.kind() + "_" + scope);
    }

    /** Logs at the start, since a persistent call is prepared once and runs many times. */
    private record Logged(Task below, Logger log, String line) implements Task {
        @Override
        public void start() {
            log.info(line);
            below.start();
        }

        @Override
        public boolean test() {
            return below.test();
        }

        @Override
        public void close() {
            below.close();
        }
    }
}
