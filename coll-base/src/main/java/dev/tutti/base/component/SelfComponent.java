package dev.tutti.base.component;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.mca.Parameter;
import java.util.EnumSet;
import java.util.List;

/** Collectives in a group of one, where each is at most a copy. Those among neighbours still follow the topology. */
public final class SelfComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 75).atLeast(0).help("Its place in the stack; the highest wins.");

    @Override
    public String name() {
        return "self";
    }

    @Override
    public String description() {
        return "Collectives in a group of one rank, by copying.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.size() > 1 || query.remoteSize() > 0) {
            return Offer.decline("there is more than one rank");
        }
        return Offer.of(
                query.parameters().get(PRIORITY), EnumSet.range(Kind.BARRIER, Kind.EXSCAN), context -> LocalCopy::new);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        return Handling.direct("With one rank there is at most a local copy to make.");
    }

    private record LocalCopy(Collective call) implements Task {
        @Override
        public void start() {
            if (!call.inPlace() && call.kind() != Kind.EXSCAN && call.kind() != Kind.BARRIER) {
                call.input().copyTo(call.output());
            }
        }

        @Override
        public boolean test() {
            return true;
        }
    }
}
