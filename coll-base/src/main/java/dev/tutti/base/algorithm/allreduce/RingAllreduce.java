package dev.tutti.base.algorithm.allreduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Split;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.Set;

/**
 * Ring allreduce: part i starts at rank i and picks up each rank's data on its way round; a second lap hands it to all.
 *
 * <p>2(p - 1) rounds and 2(p - 1)/p of the buffer on each link, which is the least possible: best for long messages.
 * The segmented form cuts the first lap's messages, so that what is reduced is still in the cache.
 */
final class RingAllreduce extends NamedAlgorithm {
    private final boolean segmented;

    private RingAllreduce(String name, String description, boolean segmented) {
        super(
                Kind.ALLREDUCE,
                name,
                description,
                segmented ? Set.of(Options.Key.SEGMENT_SIZE) : Set.of(),
                Requirement.COMMUTATIVE_OP,
                Requirement.ELEMENT_PER_RANK);
        this.segmented = segmented;
    }

    static RingAllreduce whole() {
        return new RingAllreduce("ring", "A reduce-scatter and an allgather round a ring; best when long.", false);
    }

    static RingAllreduce segmented() {
        return new RingAllreduce("segmented_ring", "The ring, reducing in segments.", true);
    }

    @Override
    public Algorithm simplified(Options options) {
        return segmented && options.segmentSize() == 0 ? whole() : this;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        Split input = new Split(shape.input(), shape.size(), shape.unit());
        Split output = new Split(shape.output(), shape.size(), shape.unit());
        if (shape.size() == 1) {
            schedule.copy(shape.input(), shape.output());
        }
        for (int round = 0; round < shape.size() - 1; round++) {
            int arriving = ring.behind(round + 1L);
            schedule.pipeline(segmented ? shape.options().segmentSize() : 0)
                    .stage()
                    .send((round == 0 ? input : output).part(ring.behind(round)), ring.next())
                    .receiveReduce(input.part(arriving), output.part(arriving), ring.previous(), Side.LEFT);
        }
        for (int round = 0; round < shape.size() - 1; round++) {
            schedule.round()
                    .send(output.part(ring.behind(round - 1L)), ring.next())
                    .receive(output.part(ring.behind(round)), ring.previous());
        }
    }
}
