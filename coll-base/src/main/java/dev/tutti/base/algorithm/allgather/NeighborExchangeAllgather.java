package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Neighbour-exchange allgather (Chen, Zhang, Zhang and Yuan, 2005). Ranks 2i and 2i + 1 swap blocks. From then on each
 * rank turns to its other neighbour, and swaps the pair of blocks that it got last.
 *
 * <pre>
 * rank 2 of 6:   3 from rank 3,   0 1 from rank 1,   4 5 from rank 3
 * </pre>
 *
 * p/2 rounds, half as many as the ring, with the same bytes.
 */
final class NeighborExchangeAllgather extends NamedAlgorithm {
    NeighborExchangeAllgather(Kind kind) {
        super(
                kind,
                "neighbor",
                "Ranks swap two blocks with each neighbour in turn; for an even number of ranks.",
                Requirement.EVEN_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        int rank = shape.rank();
        int mate = rank ^ 1;
        schedule.copy(shape.input(), shape.output(rank));
        schedule.round().send(shape.output(rank), mate).receive(shape.output(mate), mate);
        int newest = rank & ~1;
        for (int round = 1; round < shape.size() / 2; round++) {
            int direction = (rank + round) % 2 == 0 ? 1 : -1;
            int coming = ring.ahead(direction * 2L * ((round + 1) / 2)) & ~1;
            schedule.round()
                    .send(shape.output(newest, newest + 2), ring.ahead(direction))
                    .receive(shape.output(coming, coming + 2), ring.ahead(direction));
            newest = coming;
        }
    }
}
