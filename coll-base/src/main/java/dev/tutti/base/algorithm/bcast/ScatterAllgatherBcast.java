package dev.tutti.base.algorithm.bcast;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.RankRange;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Van de Geijn's bcast with a doubling allgather: 2⌈log p⌉ rounds, and no rank sends more than twice the data.
 *
 * <p>A power of two of ranks doubles in pairs. Any other number doubles round the ring, as in Bruck's allgather.
 */
final class ScatterAllgatherBcast extends NamedAlgorithm {
    ScatterAllgatherBcast() {
        super(
                Kind.BCAST,
                "scatter_allgather",
                "A binomial scatter, then an allgather by doubling: for long messages.",
                Requirement.ELEMENT_PER_RANK);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        ScatteredParts parts = ScatteredParts.scatter(shape, schedule);
        RankRing ring = parts.ring();
        int me = ring.rank();
        int size = ring.size();
        for (int held = 1; held < size; held *= 2) {
            int count = Math.min(held, size - held);
            boolean pairs = Integer.bitCount(size) == 1;
            int to = pairs ? me ^ held : ring.behind(held);
            int from = pairs ? me ^ held : ring.ahead(held);
            Schedule.Messages round = schedule.round();
            for (RankRange range : RankRange.around(pairs ? me & -held : me, count, size)) {
                parts.send(round, range, to);
            }
            for (RankRange range : RankRange.around(pairs ? from & -held : from, count, size)) {
                parts.receive(round, range, from);
            }
        }
    }
}
