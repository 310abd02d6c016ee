package dev.tutti.base.component;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Set;

/** The fallback for intracommunicators: every collective, by the first and simplest algorithm of the catalogue. */
public final class BasicComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 10).atLeast(0).help("Its place in the stack; the highest wins.");

    private static final Set<Kind> KINDS = Set.of(Kind.values());

    @Override
    public String name() {
        return "basic";
    }

    @Override
    public String description() {
        return "Every collective, by its simplest algorithm.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        return Offer.of(
                query.parameters().get(PRIORITY),
                KINDS,
                context -> ScheduledModule.of(context, BasicComponent::simplest));
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.scheduled(simplest(shape), Options.DEFAULT, List.of("It is the only one that basic uses."));
    }

    private static Algorithm simplest(Shape shape) {
        return AlgorithmCatalogue.of(shape.kind()).getFirst();
    }
}
