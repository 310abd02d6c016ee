package dev.tutti.base.pattern;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.coll.Shape;

/**
 * Any number of ranks, folded onto a power of two of seats in rank order. The first ranks share a seat in pairs: the
 * even one takes it, and stands in for the odd one, which rests. Six ranks sit as (0 1) (2 3) (4) (5).
 */
public record Fold(int rank, int size) {
    public static Fold of(Shape shape) {
        return new Fold(shape.rank(), shape.size());
    }

    public int seats() {
        return Integer.highestOneBit(size);
    }

    /** Returns the seat that this rank takes or shares. */
    public int seat() {
        return rank < 2 * pairs() ? rank / 2 : rank - pairs();
    }

    /** Returns the rank that takes a seat, the first of those that share it; the size, for the seat after the last. */
    public int rankAt(int seat) {
        return seat + Math.min(seat, pairs());
    }

    /** Returns the other rank of this one's pair, or the null rank. */
    public int partner() {
        return rank < 2 * pairs() ? rank ^ 1 : NULL_RANK;
    }

    public boolean rests() {
        return rank < 2 * pairs() && rank % 2 == 1;
    }

    public boolean standsIn() {
        return rank < 2 * pairs() && rank % 2 == 0;
    }

    private int pairs() {
        return size - seats();
    }
}
