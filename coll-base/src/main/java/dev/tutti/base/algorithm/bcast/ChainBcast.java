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

/** Chain bcast: with f chains the root sends the data f times, and the last rank is (p - 1)/f hops away. */
final class ChainBcast extends NamedAlgorithm {
    ChainBcast() {
        super(
                Kind.BCAST,
                "chain",
                "Segments flow down several chains that start at the root (chain_fanout).",
                Set.of(Options.Key.SEGMENT_SIZE, Options.Key.CHAIN_FANOUT));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree =
                Tree.chains(RankRing.of(shape), shape.root(), shape.options().chainFanout());
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
