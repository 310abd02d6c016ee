package dev.tutti.base.stack;

import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.mca.config.InstalledComponent;

/** Makes the context of each module while a stack is built. The runtime implements it. */
@FunctionalInterface
public interface ContextFactory {
    /** Returns the context of one module. Layers count from 0 at the bottom, alike on all ranks. */
    CollContext contextFor(int layer, InstalledComponent component, CollQuery query, CollModule below);
}
