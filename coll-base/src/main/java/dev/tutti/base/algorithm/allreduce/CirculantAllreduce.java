package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Split;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * A {@link Circulant} reduce-scatter and allgather: the bytes of the ring in 2⌈log₂ p⌉ rounds, for any p. One rank
 * finishes each part and the others copy it, so all get the same bits.
 */
final class CirculantAllreduce extends NamedAlgorithm {
    CirculantAllreduce() {
        super(
                Kind.ALLREDUCE,
                "circulant",
                "A reduce-scatter and an allgather in log p rounds each, for any number of ranks.",
                Requirement.COMMUTATIVE_OP);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Circulant circulant =
                Circulant.of(shape, schedule, new Split(shape.input(), shape.size(), shape.unit())::offset);
        circulant.reduceScatter(shape.input(), circulant.ownBlock());
        circulant.allgather(circulant.ownBlock(), shape.output());
    }
}
