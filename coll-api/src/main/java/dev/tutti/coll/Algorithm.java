package dev.tutti.coll;

import dev.tutti.Collective.Kind;
import java.util.Optional;

/**
 * One way to carry out one kind of collective: a pure function from a call's shape to one rank's schedule.
 *
 * {@snippet :
 * public void plan(Shape shape, Schedule.Builder schedule) {
 *     int rank = shape.rank();
 *     int size = shape.size();
 *     schedule.copy(shape.input(), shape.output(rank));
 *     for (int round = 0; round < size - 1; round++) {
 *         schedule.round()
 *                 .send(shape.output((rank + size - round) % size), (rank + 1) % size)
 *                 .receive(shape.output((rank + size - round - 1) % size), (rank + size - 1) % size);
 *     }
 * }
 * }
 */
public interface Algorithm {
    /** Returns the collective that it carries out. */
    Kind kind();

    /** Returns the name by which users choose it, such as {@code recursive_doubling}. */
    String name();

    /** Returns one line on how it works and when it is good. */
    String description();

    /**
     * Returns why it cannot run a shape, such as "the op does not commute"; empty if it can. The answer must be the
     * same on all ranks, so it cannot rest on the rank, on being in place, or on sizes that only some ranks know.
     */
    default Optional<String> obstacle(Shape shape) {
        return Optional.empty();
    }

    /** Adds this rank's steps, for a shape with no obstacle. It never writes to the input, and keeps no state. */
    void plan(Shape shape, Schedule.Builder schedule);
}
