package dev.tutti.base.pattern;

import dev.tutti.coll.Shape;
import java.util.Objects;

/**
 * The ranks in a circle, seen from one of them.
 *
 * @param rank the one that looks
 * @param size the number of ranks
 */
public record RankRing(int rank, int size) {
    /** Refuses a rank outside the ring. */
    public RankRing {
        Objects.checkIndex(rank, size);
    }

    /** Returns the ring of a shape's group. */
    public static RankRing of(Shape shape) {
        return new RankRing(shape.rank(), shape.size());
    }

    /** Returns the rank after this one; rank 0 follows the last. */
    public int next() {
        return ahead(1);
    }

    /** Returns the rank before this one. */
    public int previous() {
        return behind(1);
    }

    /** Returns the rank so many steps after this one. */
    public int ahead(long steps) {
        return Math.floorMod(rank + steps, size);
    }

    /** Returns the rank so many steps before this one. */
    public int behind(long steps) {
        return ahead(-steps);
    }

    /** Returns how many steps this rank is ahead of another: its number, if that one were rank 0. */
    public int distanceFrom(int origin) {
        return behind(origin);
    }
}
