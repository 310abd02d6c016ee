package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Bruck's alltoall. A block that must go d ranks ahead makes one hop for each bit of d, and all blocks that make the
 * same hop travel in one message. Between hops it rests where the block from d ranks behind will end, so nothing is
 * rotated.
 *
 * <p>⌈log p⌉ rounds, but each carries half of the buffer: best for short messages in large groups.
 */
final class BruckAlltoall extends NamedAlgorithm {
    BruckAlltoall() {
        super(
                Kind.ALLTOALL,
                "modified_bruck",
                "Blocks travel together in hops of 1, 2, 4, ... ranks: for short messages.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        long block = shape.bytes();
        Region leaving = schedule.scratch(shape.size() / 2 * block);
        Region arriving = schedule.scratch(leaving.length());
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
        for (int hop = 1; hop < shape.size(); hop *= 2) {
            long packed = 0;
            for (int d = hop; d < shape.size(); d = (d + 1) | hop) {
                boolean firstHop = Integer.lowestOneBit(d) == hop;
                schedule.copy(
                        firstHop ? shape.input(ring.ahead(d)) : shape.output(ring.behind(d)),
                        leaving.slice(packed, block));
                packed += block;
            }
            schedule.round()
                    .send(leaving.slice(0, packed), ring.ahead(hop))
                    .receive(arriving.slice(0, packed), ring.behind(hop));
            long unpacked = 0;
            for (int d = hop; d < shape.size(); d = (d + 1) | hop) {
                schedule.copy(arriving.slice(unpacked, block), shape.output(ring.behind(d)));
                unpacked += block;
            }
        }
    }
}
