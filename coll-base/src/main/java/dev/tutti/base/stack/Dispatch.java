package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives each call to the highest of some modules that provides its kind. */
final class Dispatch implements CollModule {
    private final CollModule[] byKind;
    private final CollModule[] modules;
    private final boolean owner;

    /** Takes the modules, the highest first; closing it closes them only if it is their owner. */
    Dispatch(CollModule[] byKind, List<CollModule> modules, boolean owner) {
        this.byKind = byKind.clone();
        this.modules = modules.toArray(CollModule[]::new);
        this.owner = owner;
    }

    /** From now on gives each kind's calls to a stand-in for its module. */
    void replaceAll(UnaryOperator<CollModule> standIn) {
        Arrays.setAll(byKind, kind -> standIn.apply(byKind[kind]));
    }

    @Override
    public Task prepare(Collective call) {
        return byKind[Calls.kind(call).ordinal()].prepare(call);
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
