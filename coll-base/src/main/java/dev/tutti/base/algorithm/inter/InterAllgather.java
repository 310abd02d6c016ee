package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Blocks go straight to the other group's leader, since only that group knows all of their sizes. */
final class InterAllgather extends NamedAlgorithm {
    InterAllgather(Kind kind) {
        super(kind, "leaders", "Each leader gathers the other group's blocks, and broadcasts them to its own.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Schedule.Messages gather = schedule.round().send(shape.input(), Leaders.remote(shape));
        if (shape.rank() == 0) {
            for (int remote = 0; remote < shape.remoteSize(); remote++) {
                gather.receive(shape.output(remote), shape.size() + remote);
            }
        }
        TreeBcast.plan(schedule, Leaders.tree(shape), shape.output(), 0);
    }
}
