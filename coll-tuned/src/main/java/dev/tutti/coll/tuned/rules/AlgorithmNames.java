package dev.tutti.coll.tuned.rules;

import dev.tutti.Collective.Kind;

/** Looks up the algorithms that a rules file names. */
@FunctionalInterface
public interface AlgorithmNames {
    /**
     * Returns the canonical name of the algorithm with this name, alias or number; {@link Rule#IGNORE} for 0.
     *
     * @throws IllegalArgumentException with the cause, if the collective has no such algorithm
     */
    String resolve(Kind kind, String written);
}
