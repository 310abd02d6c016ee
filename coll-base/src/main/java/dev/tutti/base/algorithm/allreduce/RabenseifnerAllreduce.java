package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Butterfly;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Rabenseifner's allreduce: a {@link Butterfly} reduce-scatter, and the same exchanges backwards as an allgather.
 *
 * <p>For a power of two of ranks it sends as few bytes as the ring, in 2 log p rounds. It keeps rank order.
 */
final class RabenseifnerAllreduce extends NamedAlgorithm {
    RabenseifnerAllreduce() {
        super(
                Kind.ALLREDUCE,
                "rabenseifner",
                "A reduce-scatter by halving, then an allgather by doubling.",
                Requirement.ELEMENT_PER_VIRTUAL_RANK);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Butterfly butterfly = Butterfly.even(shape);
        butterfly.reduceScatter(shape, schedule, shape.output());
        butterfly.allgather(schedule, shape.output());
    }
}
