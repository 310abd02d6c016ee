package dev.tutti.base.algorithm.scan;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.Set;

/** Linear scan: the running result passes from each rank to the next, in p - 1 messages. */
final class LinearScan extends NamedAlgorithm {
    LinearScan() {
        super(
                Kind.SCAN,
                "linear",
                "Each rank adds its data to the result of the one before.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int rank = shape.rank();
        int next = rank + 1 < shape.size() ? rank + 1 : NULL_RANK;
        Schedule.Stages pipeline = schedule.pipeline(shape.options().segmentSize());
        if (rank == 0) {
            pipeline.stage().send(shape.input(), next);
            schedule.copy(shape.input(), shape.output());
        } else {
            pipeline.stage().receiveReduce(shape.input(), shape.output(), rank - 1, Side.LEFT);
            pipeline.stage().send(shape.output(), next);
        }
    }
}
