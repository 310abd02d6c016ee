package dev.tutti.base.execution;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;

/**
 * An algorithm that can run some shape, and the settings to run it with.
 *
 * @param algorithm one that has no obstacle
 * @param options its settings
 * @param usersChoice whether a parameter or rule of the user's affected it; see {@link ScheduledModule#isUsersChoice}
 */
public record Decision(Algorithm algorithm, Options options, boolean usersChoice) {
    /** Makes one that the user's parameters and rules did not affect. */
    public Decision(Algorithm algorithm, Options options) {
        this(algorithm, options, false);
    }
}
