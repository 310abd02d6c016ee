package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.RankRange;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Options;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/**
 * Bruck's allgather. A rank keeps the blocks in scratch, starting with its own. In each round it passes all that it
 * has to k - 1 ranks behind it, and so has k times as many. At the end it rotates them into place.
 *
 * <pre>
 * rank 1 of 5, k = 2:   1   →   1 2   →   1 2 3 4   →   1 2 3 4 0
 * </pre>
 *
 * ⌈log_k p⌉ rounds for any p, and one more copy of the result: best for short messages.
 */
final class BruckAllgather extends NamedAlgorithm {
    private final boolean usesFanout;

    private BruckAllgather(Kind kind, String name, String description, boolean usesFanout) {
        super(kind, name, description, usesFanout ? Set.of(Options.Key.TREE_FANOUT) : Set.of());
        this.usesFanout = usesFanout;
    }

    static BruckAllgather doubling(Kind kind) {
        return new BruckAllgather(
                kind, "bruck", "The blocks that a rank has double in each round: for short messages.", false);
    }

    static BruckAllgather withFanout() {
        return new BruckAllgather(
                Kind.ALLGATHER, "bruck-k-fanout", "Like bruck, but the blocks grow by a factor of tree_fanout.", true);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        int size = shape.size();
        int k = usesFanout ? Math.max(2, shape.options().treeFanout()) : 2;
        Region rotated = schedule.scratch(shape.output().length());
        schedule.copy(shape.input(), rotated.slice(0, shape.input().length()));
        for (long held = 1; held < size; held *= k) {
            Schedule.Messages round = schedule.round();
            for (long distance = held; distance < Math.min(held * k, size); distance += held) {
                long count = Math.min(held, size - distance);
                long start = bytesOfFirst(distance, shape);
                round.send(rotated.slice(0, bytesOfFirst(count, shape)), ring.behind(distance))
                        .receive(
                                rotated.slice(start, bytesOfFirst(distance + count, shape) - start),
                                ring.ahead(distance));
            }
        }
        Region upper = shape.output(shape.rank(), size);
        Region lower = shape.output(0, shape.rank());
        schedule.copy(rotated.slice(0, upper.length()), upper);
        schedule.copy(rotated.slice(upper.length(), lower.length()), lower);
    }

    /** Returns the bytes in so many blocks round the ring, from this rank's own. */
    private static long bytesOfFirst(long blocks, Shape shape) {
        long bytes = 0;
        for (RankRange range : RankRange.around(shape.rank(), (int) blocks, shape.size())) {
            bytes += shape.output(range.from(), range.to()).length();
        }
        return bytes;
    }
}
