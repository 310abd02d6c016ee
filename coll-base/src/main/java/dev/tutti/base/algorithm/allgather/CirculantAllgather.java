package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The {@link Circulant} allgather: the rounds and bytes of Bruck's, with half of its scratch and copying. */
final class CirculantAllgather extends NamedAlgorithm {
    CirculantAllgather(Kind kind) {
        super(kind, "circulant", "The blocks that a rank has about double in each round, for any number of ranks.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Circulant.of(shape, schedule, rank -> shape.output(0, rank).length()).allgather(shape.input(), shape.output());
    }
}
