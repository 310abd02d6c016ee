package dev.tutti.base.pattern;

import dev.tutti.coll.Shape;

/** The ranks in a circle, seen from one of them. */
public record RankRing(int rank, int size) {
    public static RankRing of(Shape shape) {
        return new RankRing(shape.rank(), shape.size());
    }

    public int next() {
        return ahead(1);
    }

    public int previous() {
        return behind(1);
    }

    public int ahead(long steps) {
        return Math.floorMod(rank + steps, size);
    }

    public int behind(long steps) {
        return ahead(-steps);
    }

    /** Returns how many steps this rank is ahead of another: its number, if that one were rank 0. */
    public int distanceFrom(int origin) {
        return behind(origin);
    }
}
