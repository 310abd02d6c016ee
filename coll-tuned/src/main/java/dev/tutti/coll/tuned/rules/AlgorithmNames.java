package dev.tutti.coll.tuned.rules;

import dev.tutti.Collective.Kind;

/** Knows what the algorithms that a file may ask for are called. */
@FunctionalInterface
public interface AlgorithmNames {
    /**
     * Returns the own name of the algorithm with this name, alias or number; {@link Rule#IGNORE} for 0.
     *
     * @throws IllegalArgumentException with the cause, if the collective has no such algorithm
     */
    String resolve(Kind kind, String written);
}
