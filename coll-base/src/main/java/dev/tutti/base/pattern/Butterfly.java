package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.function.IntToLongFunction;

/**
 * Halves the data while the distance between partners doubles. Neighbours meet first, so rank order is kept, and the
 * longest messages travel the shortest way. Each seat ends with the part whose number is its own, read backwards:
 *
 * <pre>
 *   seat             0     1     2     3
 *   distance 1     0 1   2 3   0 1   2 3    the parts that it holds afterwards
 *   distance 2       0     2     1     3
 * </pre>
 *
 * @param offsets where each of the seats' parts begins, and where the last one ends
 */
public record Butterfly(Fold fold, IntToLongFunction offsets) {
    /** Returns the one that cuts the buffer of a reduce or allreduce evenly. */
    public static Butterfly even(Shape shape) {
        Fold fold = Fold.of(shape);
        return new Butterfly(fold, new Split(shape.input(), fold.seats(), shape.unit())::offset);
    }

    /** Adds the folding and the halving. A rank that does not rest then holds its part, fully reduced, in {@code work}. */
    public void reduceScatter(Shape shape, Schedule.Builder schedule, Region work) {
        Region partial = FoldIn.plan(shape, schedule, work);
        if (fold.rests()) {
            return;
        }
        int seat = fold.seat();
        for (int distance = 1; distance < fold.seats(); distance *= 2) {
            int peer = fold.rankAt(seat ^ distance);
            schedule.round()
                    .send(held(partial, seat ^ distance, distance), peer)
                    .receiveReduce(
                            held(partial, seat, distance),
                            held(work, seat, distance),
                            peer,
                            Side.of(peer, fold.rank()));
            partial = work;
        }
        schedule.copy(partial, work);
    }

    /** Returns the parts of a buffer that a seat holds after the round at some distance. */
    public Region held(Region buffer, int seat, int distance) {
        int first = mirror(seat % (2 * distance));
        long from = offsets.applyAsLong(first);
        return buffer.slice(from, offsets.applyAsLong(first + fold.seats() / (2 * distance)) - from);
    }

    /** Returns the part that a seat ends with, which is also the seat that ends with that part. */
    public int mirror(int seat) {
        return Integer.rotateLeft(Integer.reverse(seat), Integer.numberOfTrailingZeros(fold.seats()));
    }
}
