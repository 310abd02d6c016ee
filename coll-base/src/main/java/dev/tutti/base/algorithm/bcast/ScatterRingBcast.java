package dev.tutti.base.algorithm.bcast;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.RankRange;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Van de Geijn's bcast with a ring allgather: ⌈log p⌉ + p - 1 rounds, of which the ring's are between neighbours. */
final class ScatterRingBcast extends NamedAlgorithm {
    ScatterRingBcast() {
        super(
                Kind.BCAST,
                "scatter_allgather_ring",
                "A binomial scatter, then a ring allgather: for very long messages.",
                Requirement.ELEMENT_PER_RANK);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        ScatteredParts parts = ScatteredParts.scatter(shape, schedule);
        RankRing ring = parts.ring();
        for (int step = 0; step < ring.size() - 1; step++) {
            int leaving = ring.behind(step);
            int coming = ring.behind(step + 1);
            Schedule.Messages round = schedule.round();
            parts.send(round, new RankRange(leaving, leaving + 1), ring.next());
            parts.receive(round, new RankRange(coming, coming + 1), ring.previous());
        }
    }
}
