package dev.tutti.tools.tune;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.tuned.rules.Interval;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.rules.RuleOptions;
import dev.tutti.coll.tuned.rules.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What should run a collective at one size.
 *
 * @param messageSize the size as a rules file counts it
 * @param algorithm null to leave that size to the stack
 */
public record BestAlgorithm(
        Kind kind, long messageSize, @Nullable String algorithm, RuleOptions tuning) {
    /**
     * Gives each algorithm the sizes that are nearer, by ratio, to its own than to any other.
     *
     * @param fastest grouped by collective, in rising order of size
     */
    public static Rules rules(List<BestAlgorithm> fastest, int ranks, RankDistribution placement) {
        List<Rule> rules = new ArrayList<>();
        long from = 0;
        for (int i = 0; i < fastest.size(); i++) {
            BestAlgorithm here = fastest.get(i);
            BestAlgorithm next = i + 1 < fastest.size() ? fastest.get(i + 1) : null;
            long to = Interval.OPEN;
            if (next != null && next.kind == here.kind) {
                if (Objects.equals(here.algorithm, next.algorithm) && here.tuning.equals(next.tuning)) {
                    continue;
                }
                to = (long) Math.sqrt((double) here.messageSize * (double) next.messageSize);
            }
            if (here.algorithm != null) {
                Interval group = new Interval(ranks, ranks);
                rules.add(
                        new Rule(here.kind, group, placement, new Interval(from, to), here.algorithm, here.tuning, 0));
            }
            from = to == Interval.OPEN ? 0 : to + 1;
        }
        return new Rules("", rules);
    }
}
