package dev.tutti.coll;

import dev.tutti.Collective.Kind;
import dev.tutti.mca.Parameters;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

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

    /**
     * Returns the options that it reads; all, unless it says otherwise. Tutti's tools vary and show only these, and a
     * plan that reads another one is refused.
     */
    default Set<Options.Key> usedOptions() {
        return EnumSet.allOf(Options.Key.class);
    }

    /**
     * Returns a simpler algorithm that plans the very same schedules with these options, or else itself. {@code tutti
     * simulate} then times the two as one.
     */
    default Algorithm simplified(Options options) {
        return this;
    }

    /**
     * Returns this algorithm with {@link Shape#parameters} fixed to the values of the component that brought it. Only a
     * component that runs other components' algorithms needs this.
     */
    default Algorithm withParameters(Parameters values) {
        return new ConfiguredAlgorithm(this, values);
    }

    /** Adds this rank's steps, for a shape with no obstacle. It never writes to the input, and keeps no state. */
    void plan(Shape shape, Schedule.Builder schedule);
}
