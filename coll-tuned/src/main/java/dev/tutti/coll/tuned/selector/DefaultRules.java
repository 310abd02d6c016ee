package dev.tutti.coll.tuned.selector;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.RulesFile;
import org.jspecify.annotations.Nullable;

/** Tutti's own rules. They are in the classic format, which needs no JSON parser, and so delays no job's start. */
final class DefaultRules {
    private static final Rules GENERAL = read("default.rules");

    /** A class of its own, so that only a job on several hosts reads the file. */
    private static final class OnePerHost {
        static final Rules RULES = read("one-per-host.rules");
    }

    private DefaultRules() {}

    static @Nullable Proposal propose(Shape shape, RankDistribution placement) {
        MessageSize meaning = MessageSize.inFiles(shape.kind());
        Proposal special = placement == RankDistribution.ONE_PER_NODE
                ? Proposal.matching(OnePerHost.RULES, shape, placement, meaning)
                : null;
        return special != null ? special : Proposal.matching(GENERAL, shape, placement, meaning);
    }

    /** The names are taken as they stand: to check them here would load every algorithm. */
    private static Rules read(String file) {
        return RulesFile.parse("tuned's " + file, Resources.text(file), (_, name) -> name);
    }
}
