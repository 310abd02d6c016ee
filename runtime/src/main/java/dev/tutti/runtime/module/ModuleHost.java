package dev.tutti.runtime.module;

import dev.tutti.Communicator;
import dev.tutti.runtime.registry.CommunicatorState;

/** What a module may ask of its rank, beyond its own communicator. */
public interface ModuleHost {
    /** Splits a communicator for a component's own use. The stack of the result leaves that component out. */
    Communicator subgroup(CommunicatorState parent, String component, int color, int key);

    CompanionRunner companions();
}
