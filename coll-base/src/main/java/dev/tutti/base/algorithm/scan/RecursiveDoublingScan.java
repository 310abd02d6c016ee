package dev.tutti.base.algorithm.scan;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Recursive doubling: each rank sends its partial result 1, 2, 4, ... ranks ahead, so the run of ranks that it covers
 * doubles in each of log p rounds. An exscan first shifts all data one rank ahead, and then scans without rank 0.
 */
final class RecursiveDoublingScan extends NamedAlgorithm {
    RecursiveDoublingScan(Kind kind) {
        super(kind, "recursive_doubling", "Each rank sends its partial result ahead, over doubling distances.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Region partial = shape.input();
        int first = 0;
        if (kind() == Kind.EXSCAN) {
            schedule.round().send(partial, ahead(shape, 1)).receive(shape.output(), behind(shape, 1, 0));
            if (shape.rank() == 0) {
                return;
            }
            partial = shape.output();
            first = 1;
        }
        for (int distance = 1; distance < shape.size(); distance *= 2) {
            int source = behind(shape, distance, first);
            schedule.round()
                    .send(partial, ahead(shape, distance))
                    .receiveReduce(partial, shape.output(), source, Side.LEFT);
            if (source != NULL_RANK) {
                partial = shape.output();
            }
        }
        schedule.copy(partial, shape.output());
    }

    private static int ahead(Shape shape, int distance) {
        return distance < shape.size() - shape.rank() ? shape.rank() + distance : NULL_RANK;
    }

    private static int behind(Shape shape, int distance, int first) {
        return shape.rank() - distance >= first ? shape.rank() - distance : NULL_RANK;
    }
}
