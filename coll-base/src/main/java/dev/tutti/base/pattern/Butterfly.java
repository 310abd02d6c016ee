package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.function.IntToLongFunction;

/**
 * Halves the data while the distance between partners doubles. Neighbours meet first, so rank order is kept, and the
 * longest messages travel the shortest way. Each virtual rank ends with the part whose number is its own,
 * bit-reversed:
 *
 * <pre>
 *   virtual rank     0     1     2     3
 *   distance 1     0 1   2 3   0 1   2 3    the parts that it holds afterwards
 *   distance 2       0     2     1     3
 * </pre>
 *
 * @param fold the virtual ranks
 * @param offsets where each virtual rank's part begins, and where the last one ends
 */
public record Butterfly(Fold fold, IntToLongFunction offsets) {
    /** Returns the one that cuts the buffer of a reduce or allreduce evenly. */
    public static Butterfly even(Shape shape) {
        Fold fold = Fold.of(shape);
        return new Butterfly(fold, new Split(shape.input(), fold.virtualSize(), shape.unit())::offset);
    }

    /** Adds the folding and the halving. A rank that is not extra then holds its part, fully reduced, in {@code work}. */
    public void reduceScatter(Shape shape, Schedule.Builder schedule, Region work) {
        Region partial = FoldIn.plan(shape, schedule, work);
        if (fold.isExtra()) {
            return;
        }
        int virtualRank = fold.virtualRank();
        for (int distance = 1; distance < fold.virtualSize(); distance *= 2) {
            int peer = fold.realRank(virtualRank ^ distance);
            schedule.round()
                    .send(held(partial, virtualRank ^ distance, distance), peer)
                    .receiveReduce(
                            held(partial, virtualRank, distance),
                            held(work, virtualRank, distance),
                            peer,
                            Side.of(peer, fold.rank()));
            partial = work;
        }
        schedule.copy(partial, work);
    }

    /** Adds the doubling and the unfolding, which undo {@link #reduceScatter}: every rank then holds all of {@code work}. */
    public void allgather(Schedule.Builder schedule, Region work) {
        if (fold.isExtra()) {
            schedule.round().receive(work, fold.partner());
            return;
        }
        for (int distance = fold.virtualSize() / 2; distance > 0; distance /= 2) {
            int other = fold.virtualRank() ^ distance;
            schedule.round()
                    .send(held(work, fold.virtualRank(), distance), fold.realRank(other))
                    .receive(held(work, other, distance), fold.realRank(other));
        }
        schedule.round().send(work, fold.partner());
    }

    /** Returns the parts of a buffer that a virtual rank holds after the round at some distance. */
    public Region held(Region buffer, int virtualRank, int distance) {
        int first = bitReversed(virtualRank % (2 * distance));
        long from = offsets.applyAsLong(first);
        return buffer.slice(from, offsets.applyAsLong(first + fold.virtualSize() / (2 * distance)) - from);
    }

    /** Returns the part that a virtual rank ends with. The mapping is its own inverse. */
    public int bitReversed(int virtualRank) {
        return Integer.rotateLeft(Integer.reverse(virtualRank), Integer.numberOfTrailingZeros(fold.virtualSize()));
    }
}
