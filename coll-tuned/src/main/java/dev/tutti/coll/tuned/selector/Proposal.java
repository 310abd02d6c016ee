package dev.tutti.coll.tuned.selector;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.rules.RuleOptions;
import dev.tutti.coll.tuned.rules.Rules;
import org.jspecify.annotations.Nullable;

/** An algorithm that a parameter, a rule or a selector asks for. It may turn out unable to run the call. */
public sealed interface Proposal {
    String algorithm();

    /** Returns who asks for it, and why. */
    String reason();

    default RuleOptions tuning() {
        return RuleOptions.NONE;
    }

    /** Returns what the first matching rule proposes, unless there is none or it leaves the choice to others. */
    static @Nullable Proposal matching(Rules rules, Shape shape, RankDistribution placement, MessageSize meaning) {
        long bytes = meaning.of(shape);
        Rule rule = rules.match(shape.kind(), shape.size(), placement, bytes);
        return rule == null || rule.ignores() ? null : new Matched(rules.file(), rule, meaning, bytes);
    }

    /** A proposal that does not come from a rule. */
    record Stated(String algorithm, String reason) implements Proposal {}

    /** A rule, with the figure that it was compared with. The reason is worded only on request. */
    record Matched(String file, Rule rule, MessageSize meaning, long bytes) implements Proposal {
        @Override
        public String algorithm() {
            return rule.algorithm();
        }

        @Override
        public RuleOptions tuning() {
            return rule.tuning();
        }

        @Override
        public String reason() {
            String group = "the rule at " + file + ":" + rule.line() + " (ranks " + rule.ranks()
                    + (rule.placement() == RankDistribution.ANY ? "" : ", " + rule.placement());
            return meaning == MessageSize.UNUSED
                    ? group + ")"
                    : group + ", bytes " + rule.bytes() + "), as " + meaning + " is " + bytes + " B";
        }
    }
}
