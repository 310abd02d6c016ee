package dev.tutti.base.algorithm.bcast;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/** K-nomial bcast: log_k p steps of up to k - 1 sends, for networks where a hop costs more than a send. */
final class KnomialBcast extends NamedAlgorithm {
    KnomialBcast() {
        super(
                Kind.BCAST,
                "knomial",
                "Like binomial, with a wider and flatter tree (knomial_radix).",
                Set.of(Options.Key.SEGMENT_SIZE, Options.Key.RADIX));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree =
                Tree.knomial(RankRing.of(shape), shape.root(), shape.options().radix());
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
