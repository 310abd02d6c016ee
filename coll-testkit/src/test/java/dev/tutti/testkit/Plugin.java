package dev.tutti.testkit;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Task;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;

/** A component for one kind of collective, on plain communicators. */
record Plugin(Kind kind, int priority, IntPredicate ranks, BiFunction<CollContext, Collective, Task> prepare)
        implements CollComponent {
    Plugin(Kind kind, BiFunction<CollContext, Collective, Task> prepare) {
        this(kind, 100, _ -> true, prepare);
    }

    @Override
    public String name() {
        return "plugin";
    }

    @Override
    public String description() {
        return "A component under test.";
    }

    @Override
    public Offer query(CollQuery query) {
        return query.remoteSize() > 0 || !ranks.test(query.size())
                ? Offer.decline("it does not serve this communicator")
                : Offer.of(priority, Set.of(kind), context -> call -> prepare.apply(context, call));
    }
}
