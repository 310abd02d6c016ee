package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Ring reduce-scatter: each block starts just after its owner, and picks up each rank's data on its way round.
 *
 * <p>p - 1 rounds, (p - 1)/p of the input sent, and two blocks of scratch: best for long messages.
 */
final class RingReduceScatter extends NamedAlgorithm {
    RingReduceScatter() {
        super(
                Kind.REDUCE_SCATTER,
                "ring",
                "Each block is reduced on its way round a ring; best when long.",
                Requirement.COMMUTATIVE_OP);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        long longest = 0;
        for (int block = 0; block < shape.size(); block++) {
            longest = Math.max(longest, shape.input(block).length());
        }
        Region[] buffers = {
            schedule.scratch(shape.size() > 2 ? longest : 0), schedule.scratch(shape.size() > 3 ? longest : 0)
        };
        Region partial = shape.input(ring.previous());
        for (int round = 0; round < shape.size() - 1; round++) {
            Region own = shape.input(ring.behind(round + 2L));
            Region target = round == shape.size() - 2 ? shape.output() : buffers[round % 2].slice(0, own.length());
            schedule.round().send(partial, ring.next()).receiveReduce(own, target, ring.previous(), Side.LEFT);
            partial = target;
        }
        schedule.copy(partial, shape.output());
    }
}
