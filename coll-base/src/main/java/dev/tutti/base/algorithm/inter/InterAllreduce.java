package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** One message crosses between the groups in each direction. */
final class InterAllreduce extends NamedAlgorithm {
    InterAllreduce() {
        super(
                Kind.ALLREDUCE,
                "leaders",
                "Each group reduces to its leader; the leaders swap results and broadcast them.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Region result = Leaders.reduce(shape, schedule);
        if (shape.rank() == 0) {
            schedule.round().send(result, Leaders.remote(shape)).receive(shape.output(), Leaders.remote(shape));
        }
        TreeBcast.plan(schedule, Leaders.tree(shape), shape.output(), 0);
    }
}
