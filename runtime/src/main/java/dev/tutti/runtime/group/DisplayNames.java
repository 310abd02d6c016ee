package dev.tutti.runtime.group;

import java.util.function.IntUnaryOperator;

/**
 * How error messages name a communicator and its ranks. The program knows nothing of a component's subgroups, so their
 * ranks go by their numbers in the program's communicator.
 *
 * @param domain the id of its domain
 */
public record DisplayNames(String domain, String communicator, IntUnaryOperator ranks) {
    /** Returns the names of a communicator that the program holds. */
    public static DisplayNames of(String domain, String communicator) {
        return new DisplayNames(domain, communicator, IntUnaryOperator.identity());
    }

    /** Returns the names of a component's subgroup, given the rank here of each of its ranks. */
    public DisplayNames subgroup(String component, IntUnaryOperator rankHere) {
        return new DisplayNames(domain, component + "'s subgroup of " + communicator, rankHere.andThen(ranks));
    }

    public int rank(int rank) {
        return ranks.applyAsInt(rank);
    }
}
