package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.List;

/** Gives each call to the highest of some modules that provides its kind. */
final class Dispatch implements CollModule {
    private final CollModule[] byKind;
    private final List<CollModule> owned;

    /** Takes the modules that closing it closes, the highest first. */
    Dispatch(CollModule[] byKind, List<CollModule> owned) {
        this.byKind = byKind.clone();
        this.owned = List.copyOf(owned);
    }

    @Override
    public Task prepare(Collective call) {
        return byKind[call.kind().ordinal()].prepare(call);
    }

    /** Closes every module even if some throw, and then throws what the first one did. */
    @Override
    public void close() {
        RuntimeException first = null;
        for (CollModule module : owned) {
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
