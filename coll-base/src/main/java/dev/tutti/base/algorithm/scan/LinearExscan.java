package dev.tutti.base.algorithm.scan;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Linear exscan: each rank keeps what the one before sends it, and passes that on with its own data added. */
final class LinearExscan extends NamedAlgorithm {
    LinearExscan() {
        super(Kind.EXSCAN, "linear", "Each rank adds its data to its result, and sends that to the next.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int rank = shape.rank();
        int next = rank + 1 < shape.size() ? rank + 1 : NULL_RANK;
        if (rank == 0) {
            schedule.round().send(shape.input(), next);
        } else if (next == NULL_RANK) {
            schedule.round().receive(shape.output(), rank - 1);
        } else {
            Region onward = schedule.scratch(shape.bytes());
            Region own = shape.inPlace() ? onward : shape.input();
            schedule.copy(shape.input(), own);
            schedule.round().receive(shape.output(), rank - 1);
            schedule.reduce(shape.output(), own, onward);
            schedule.round().send(onward, next);
        }
    }
}
