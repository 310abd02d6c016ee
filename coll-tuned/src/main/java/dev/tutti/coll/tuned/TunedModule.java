package dev.tutti.coll.tuned;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.base.execution.Decision;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the algorithm that the chooser picks, and claims the calls for which the user has chosen. */
final class TunedModule implements CollModule {
    private final AlgorithmChooser chooser;
    private final boolean verbose;
    private final ScheduledModule schedules;

    /** For each kind, once asked: whether the user may have chosen for any of its calls. */
    private final @Nullable Boolean[] maybeUserChosen = new Boolean[Kind.values().length];

    TunedModule(TunedParameters declared, CollContext context) {
        chooser = new AlgorithmChooser(declared, context);
        verbose = context.verbosity() > 0 && context.rank() == 0;
        schedules = new ScheduledModule(context, this::decide);
    }

    @Override
    public Task prepare(Collective call) {
        return schedules.prepare(call);
    }

    @Override
    public void skip(Collective call) {
        schedules.skip(call);
    }

    @Override
    public boolean insists(Collective call) {
        Kind kind = Calls.kind(call);
        Boolean maybe = maybeUserChosen[kind.ordinal()];
        if (maybe == null) {
            maybe = AlgorithmTables.KINDS.contains(kind) && chooser.mayBeUserChosen(kind);
            maybeUserChosen[kind.ordinal()] = maybe;
        }
        return maybe && schedules.isUsersChoice(call);
    }

    private Decision decide(Shape shape) {
        AlgorithmChoice choice = chooser.choose(shape);
        if (verbose) {
            LoggerFactory.getLogger(TunedComponent.class)
                    .info(
                            "{} of {} B on {} ranks: {}",
                            shape.kind(),
                            shape.bytes(),
                            shape.size(),
                            String.join(" ", choice.notes()));
        }
        return new Decision(choice.algorithm(), choice.options(), chooser.isUserChosen(shape));
    }
}
