package dev.tutti.base.stack;

import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;

/** The runtime's part in building a stack. */
@FunctionalInterface
public interface ContextFactory {
    /** Returns the context of one module. Layers count from 0 at the bottom, alike on all ranks. */
    CollContext contextFor(int layer, String component, CollQuery query, CollModule below);
}
