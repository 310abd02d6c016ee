package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** The {@link Circulant} reduce-scatter: for any p, the rounds and bytes that recursive halving has for a power of two. */
final class CirculantReduceScatter extends NamedAlgorithm {
    CirculantReduceScatter(Kind kind) {
        super(
                kind,
                "circulant",
                "A rank gives away half of what it holds in each round, for any number of ranks.",
                Requirement.COMMUTATIVE_OP);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Circulant.of(shape, schedule, rank -> shape.input(0, rank).length())
                .reduceScatter(shape.input(), shape.output());
    }
}
