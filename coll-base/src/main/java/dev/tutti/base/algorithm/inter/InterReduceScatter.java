package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.InputBlocks;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Each group cuts the other's result into its own blocks, so the two groups' inputs are of one length. */
final class InterReduceScatter extends NamedAlgorithm {
    InterReduceScatter(Kind kind) {
        super(kind, "leaders", "Each group reduces to its leader; the leaders swap results and scatter them.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Region ours = Leaders.reduce(shape, schedule);
        Region theirs = Region.EMPTY;
        if (shape.rank() == 0) {
            theirs = shape.size() == 1 ? shape.output() : ours;
            schedule.round().send(ours, Leaders.remote(shape)).receive(theirs, Leaders.remote(shape));
        }
        new InputBlocks(shape, theirs).scatterFromFirstRank(schedule);
    }
}
