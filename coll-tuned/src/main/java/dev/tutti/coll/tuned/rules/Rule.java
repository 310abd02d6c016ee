package dev.tutti.coll.tuned.rules;

import dev.tutti.Collective.Kind;

/**
 * Which algorithm runs a collective in some groups, for some message sizes.
 *
 * @param algorithm its canonical name, or {@link #IGNORE}
 * @param line where its file names the algorithm
 */
public record Rule(
        Kind kind,
        Interval ranks,
        RankDistribution placement,
        Interval bytes,
        String algorithm,
        RuleOptions tuning,
        int line) {
    /** The name of algorithm 0, which leaves the choice to the built-in rules. */
    public static final String IGNORE = "ignore";

    public boolean ignores() {
        return algorithm.equals(IGNORE);
    }

    boolean covers(int groupSize, RankDistribution actual) {
        return ranks.contains(groupSize) && (placement == RankDistribution.ANY || placement == actual);
    }
}
