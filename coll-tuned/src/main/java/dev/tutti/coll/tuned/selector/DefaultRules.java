package dev.tutti.coll.tuned.selector;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.RulesFile;
import org.jspecify.annotations.Nullable;

/** Tutti's own rules. They are in the classic format, which needs no JSON parser, and so delays no job's start. */
final class DefaultRules {
    private static final String FILE = "default.rules";

    /** Its names are taken as they stand: to check them here would load every algorithm. */
    private static final Rules RULES = RulesFile.parse("tuned's " + FILE, Resources.text(FILE), (_, name) -> name);

    private DefaultRules() {}

    static @Nullable Proposal propose(Shape shape) {
        return Proposal.matching(RULES, shape, RankDistribution.ANY, MessageSize.inFiles(shape.kind()));
    }
}
