package dev.tutti.base.algorithm.inter;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The data crosses between the groups once. */
final class InterBcast extends NamedAlgorithm {
    InterBcast() {
        super(Kind.BCAST, "leaders", "The root sends to the other group's leader, which broadcasts.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        if (shape.isRoot()) {
            schedule.round().send(shape.input(), Leaders.remote(shape));
        } else if (shape.root() != NULL_RANK) {
            if (shape.rank() == 0) {
                schedule.round().receive(shape.output(), shape.size() + shape.root());
            }
            TreeBcast.plan(schedule, Leaders.tree(shape), shape.output(), 0);
        }
    }
}
