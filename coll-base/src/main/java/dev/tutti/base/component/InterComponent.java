package dev.tutti.base.component;

import dev.tutti.base.algorithm.inter.InterAlgorithms;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.util.List;

/** The collectives of intercommunicators. */
public final class InterComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 40).atLeast(0).help("Its place in the stack; the highest wins.");

    @Override
    public String name() {
        return "inter";
    }

    @Override
    public String description() {
        return "Collectives between the two groups of an intercommunicator.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() == 0) {
            return Offer.decline("this is not an intercommunicator");
        }
        return Offer.of(
                query.parameters().get(PRIORITY),
                InterAlgorithms.kinds(),
                context -> ScheduledModule.of(context, shape -> InterAlgorithms.of(shape.kind())));
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.scheduled(InterAlgorithms.of(shape.kind()), Options.DEFAULT, List.of());
    }
}
