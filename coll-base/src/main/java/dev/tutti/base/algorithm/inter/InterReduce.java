package dev.tutti.base.algorithm.inter;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The result crosses between the groups once. */
final class InterReduce extends NamedAlgorithm {
    InterReduce() {
        super(Kind.REDUCE, "leaders", "The other group reduces to its leader, which sends the root the result.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        if (shape.isRoot()) {
            schedule.round().receive(shape.output(), Leaders.remote(shape));
        } else if (shape.root() != NULL_RANK) {
            Region result = Leaders.reduce(shape, schedule);
            if (shape.rank() == 0) {
                schedule.round().send(result, shape.size() + shape.root());
            }
        }
    }
}
