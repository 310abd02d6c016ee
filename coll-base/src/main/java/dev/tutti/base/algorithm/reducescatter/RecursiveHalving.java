package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Fold;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * Recursive halving: virtual ranks at distance p/2, p/4, ... each give away the half of their blocks that lies on the other's
 * side. log p rounds and (p - 1)/p of the input sent; distant ranks meet first, so the op must commute.
 */
final class RecursiveHalving extends NamedAlgorithm {
    RecursiveHalving(Kind kind) {
        super(
                kind,
                "recursive_halving",
                "Ranks at halving distances swap half of what they hold.",
                Requirement.COMMUTATIVE_OP);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        PartialResults partials = new PartialResults(shape, schedule);
        Fold fold = Fold.of(shape);
        for (int distance = fold.virtualSize() / 2; distance > 0 && !fold.isExtra(); distance /= 2) {
            int kept = fold.virtualRank() & -distance;
            int given = kept ^ distance;
            int peer = fold.realRank(fold.virtualRank() ^ distance);
            schedule.round()
                    .send(partials.partial(given, given + distance), peer)
                    .receiveReduce(
                            partials.partial(kept, kept + distance),
                            distance == 1 ? partials.last() : partials.work(kept, kept + distance),
                            peer,
                            Side.of(peer, shape.rank()));
            partials.reduced();
        }
        partials.unfold();
    }
}
