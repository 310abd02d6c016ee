package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.base.pattern.TreeReduction;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/** A reduce and then a bcast over one binomial tree: 2 log p rounds of the whole buffer, and only 2(p - 1) messages. */
final class NonoverlappingAllreduce extends NamedAlgorithm {
    NonoverlappingAllreduce() {
        super(
                Kind.ALLREDUCE,
                "nonoverlapping",
                "A binomial reduce to rank 0, then a binomial bcast.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), 0);
        TreeReduction.plan(
                shape, schedule, tree, shape.output(), shape.options().segmentSize());
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
