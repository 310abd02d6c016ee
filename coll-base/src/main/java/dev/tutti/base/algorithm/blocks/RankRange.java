package dev.tutti.base.algorithm.blocks;

import java.util.List;

/** Consecutive ranks, or their blocks: {@code from} is the first, and {@code to} is one past the last. */
public record RankRange(int from, int to) {
    /** Returns so many ranks round a ring from a first one: one range, or two if they pass the last rank. */
    public static List<RankRange> around(int first, int count, int size) {
        return count <= size - first
                ? List.of(new RankRange(first, first + count))
                : List.of(new RankRange(first, size), new RankRange(0, count - (size - first)));
    }

    public int length() {
        return to - from;
    }

    public boolean contains(RankRange other) {
        return from <= other.from && other.to <= to;
    }
}
