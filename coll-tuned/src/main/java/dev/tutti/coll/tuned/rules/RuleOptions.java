package dev.tutti.coll.tuned.rules;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The options that a rule or the parameters give to an algorithm; an empty one keeps its value from elsewhere.
 *
 * @param fanout the number of chains, or a tree's radix
 * @param segmentBytes the size of the pieces that a message is cut into, 0 for one piece
 * @param maxRequests the most transfers pending at once, 0 for no limit
 */
public record RuleOptions(OptionalInt fanout, OptionalLong segmentBytes, OptionalInt maxRequests) {
    public static final RuleOptions NONE =
            new RuleOptions(OptionalInt.empty(), OptionalLong.empty(), OptionalInt.empty());

    /** Reads a file's fan-out, where 0 is the way to give none. */
    static OptionalInt fanoutOf(int written) {
        return written == 0 ? OptionalInt.empty() : OptionalInt.of(written);
    }
}
