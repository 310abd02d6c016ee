package dev.tutti.base.pattern;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.coll.Shape;

/**
 * Maps any number of ranks onto a power of two of <em>virtual ranks</em>, in rank order, as recursive doubling and
 * halving need. The first ranks share a virtual rank in pairs. The even one is the <em>proxy</em> and takes part; the
 * odd one is <em>extra</em>, and only gives its data to the proxy and gets the result back. Six ranks become (0 1) (2
 * 3) (4) (5).
 *
 * @param rank the rank that looks
 * @param size the number of ranks
 */
public record Fold(int rank, int size) {
    /** Returns the fold of a shape's group. */
    public static Fold of(Shape shape) {
        return new Fold(shape.rank(), shape.size());
    }

    /** Returns the number of virtual ranks: the largest power of two up to the size. */
    public int virtualSize() {
        return Integer.highestOneBit(size);
    }

    /** Returns the virtual rank that this rank has, or shares with its partner. */
    public int virtualRank() {
        return rank < 2 * pairs() ? rank / 2 : rank - pairs();
    }

    /** Returns the rank that acts for a virtual rank. For the one after the last, it returns the group's size. */
    public int realRank(int virtualRank) {
        return virtualRank + Math.min(virtualRank, pairs());
    }

    /** Returns the other rank of this one's pair, or the null rank. */
    public int partner() {
        return rank < 2 * pairs() ? rank ^ 1 : NULL_RANK;
    }

    /** Returns whether this rank leaves the work to its partner. */
    public boolean isExtra() {
        return rank < 2 * pairs() && rank % 2 == 1;
    }

    /** Returns whether this rank also acts for its partner. */
    public boolean isProxy() {
        return rank < 2 * pairs() && rank % 2 == 0;
    }

    private int pairs() {
        return size - virtualSize();
    }
}
