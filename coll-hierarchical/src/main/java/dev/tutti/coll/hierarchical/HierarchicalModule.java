package dev.tutti.coll.hierarchical;

import dev.tutti.Collective;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;

/**
 * Sends each call on its {@link CallRoute}. Ranks that disagree on a size may take different routes, so a call is counted on
 * those that it does not take too. Otherwise one rank's next call could be taken for another's present one.
 */
final class HierarchicalModule implements CollModule {
    private final CollContext context;
    private final Router router;
    private final Subgroups subgroups;
    private final CollModule schedules;

    HierarchicalModule(CollContext context, Router router) {
        this.context = context;
        this.router = router;
        subgroups = new Subgroups(context, router.groups());
        schedules = context.scheduled(shape -> ((CallRoute.Scheduled) router.route(shape)).algorithm());
    }

    @Override
    public Task prepare(Collective call) {
        CallRoute route = router.route(Shape.of(call, context));
        if (route instanceof CallRoute.HandedDown) {
            return bypass(call, context.below());
        }
        context.below().skip(call);
        if (route instanceof CallRoute.InPhases) {
            return subgroups.prepare(call);
        }
        subgroups.skip(call);
        return schedules.prepare(call);
    }

    @Override
    public Task bypass(Collective call, CollModule below) {
        schedules.skip(call);
        subgroups.skip(call);
        return below.prepare(call);
    }
}
