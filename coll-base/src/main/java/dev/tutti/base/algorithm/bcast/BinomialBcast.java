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

/** Binomial bcast: ⌈log p⌉ steps, in each of which the root sends the data again. */
final class BinomialBcast extends NamedAlgorithm {
    BinomialBcast() {
        super(
                Kind.BCAST,
                "binomial",
                "The ranks that have the data double in each step: for short messages.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), shape.root());
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
