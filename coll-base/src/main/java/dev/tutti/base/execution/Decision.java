package dev.tutti.base.execution;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;

/**
 * An algorithm that can run some shape, and the settings to run it with.
 *
 * @param usersChoice whether the user had a say in it
 */
public record Decision(Algorithm algorithm, Options options, boolean usersChoice) {
    /** Makes one in which the user had no say. */
    public Decision(Algorithm algorithm, Options options) {
        this(algorithm, options, false);
    }
}
