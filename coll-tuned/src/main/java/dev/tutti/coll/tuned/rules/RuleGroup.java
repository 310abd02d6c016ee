package dev.tutti.coll.tuned.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The rules of a JSON file for one range of group sizes and one placement.
 *
 * @param line where its list of rules starts
 */
record RuleGroup(Interval ranks, RankDistribution placement, List<Rule> rules, int line) {
    /**
     * Describes the first place where a call passes a group that fits its ranks, and finds its rule in a later one. Open
     * MPI stops at the first such group. Files that were written for Tutti rely on the later one, so it is used.
     *
     * @param groups those of one collective, in their file's order
     */
    static Optional<String> fallThrough(String file, List<RuleGroup> groups) {
        for (int i = 0; i < groups.size(); i++) {
            RuleGroup first = groups.get(i);
            List<Interval> gaps = first.gaps();
            for (int j = i + 1; j < groups.size() && !gaps.isEmpty(); j++) {
                for (Rule rule : first.overlaps(groups.get(j)) ? groups.get(j).rules : List.<Rule>of()) {
                    if (!rule.ignores() && gaps.stream().anyMatch(rule.bytes()::overlaps)) {
                        return Optional.of(file + ":" + first.line + ": these " + rule.kind() + " rules leave out some"
                                + " message sizes. For those Tutti goes on to the rule at line " + rule.line()
                                + ", where Open MPI stops at this group and uses its built-in rules. Make both agree:"
                                + " copy that rule to the end of this group, or end it with {\"alg\": \"ignore\"}.");
                    }
                }
            }
        }
        return Optional.empty();
    }

    private boolean overlaps(RuleGroup other) {
        return ranks.overlaps(other.ranks)
                && (placement == other.placement
                        || placement == RankDistribution.ANY
                        || other.placement == RankDistribution.ANY);
    }

    /** Returns the message sizes that none of its rules covers. */
    private List<Interval> gaps() {
        List<Interval> gaps = new ArrayList<>();
        long from = 0;
        for (Interval covered : rules.stream()
                .map(Rule::bytes)
                .sorted(Comparator.comparingLong(Interval::min))
                .toList()) {
            if (covered.min() > from) {
                gaps.add(new Interval(from, covered.min() - 1));
            }
            if (covered.max() == Interval.OPEN) {
                return gaps;
            }
            from = Math.max(from, covered.max() + 1);
        }
        gaps.add(new Interval(from, Interval.OPEN));
        return gaps;
    }
}
