package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives each call to the highest of some modules that provides its kind. */
final class Dispatch implements CollModule {
    private final CollModule[] byKind;

    /** For each kind whose module is an accelerator, the modules below that one. */
    private final @Nullable Dispatch[] belowAccelerator;

    private final CollModule[] modules;
    private final boolean owner;

    /** Takes the modules, the highest first; closing it closes them only if it is their owner. */
    Dispatch(CollModule[] byKind, @Nullable Dispatch[] belowAccelerator, List<CollModule> modules, boolean owner) {
        this.byKind = byKind.clone();
        this.belowAccelerator = belowAccelerator.clone();
        this.modules = modules.toArray(CollModule[]::new);
        this.owner = owner;
    }

    /** Replaces each kind's module by a wrapper around it. */
    void wrapAll(UnaryOperator<CollModule> wrap) {
        Arrays.setAll(byKind, kind -> wrap.apply(byKind[kind]));
    }

    @Override
    public Task prepare(Collective call) {
        int kind = Calls.kind(call).ordinal();
        Dispatch below = belowAccelerator[kind];
        return below != null && below.insists(call) ? byKind[kind].bypass(call, below) : byKind[kind].prepare(call);
    }

    @Override
    public void skip(Collective call) {
        byKind[Calls.kind(call).ordinal()].skip(call);
    }

    @Override
    public boolean insists(Collective call) {
        for (CollModule module : modules) {
            if (module.insists(call)) {
                return true;
            }
        }
        return false;
    }

    /** Closes every module even if some throw, and then throws what the first one did. */
    @Override
    public void close() {
        RuntimeException first = null;
        for (CollModule module : owner ? modules : new CollModule[0]) {
            try {
                module.close();
            } catch (RuntimeException failure) {
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
