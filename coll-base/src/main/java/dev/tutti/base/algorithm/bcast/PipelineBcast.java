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

/** Pipeline bcast: each rank sends the data once, and k segments take p + k - 2 rounds. For very long messages. */
final class PipelineBcast extends NamedAlgorithm {
    PipelineBcast() {
        super(
                Kind.BCAST,
                "pipeline",
                "Segments flow down one chain through all ranks.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.chains(RankRing.of(shape), shape.root(), 1);
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }
}
