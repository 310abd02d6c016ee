package dev.tutti.base.pattern;

import java.util.List;

/** The ranks, or their blocks, from one up to, but without, another. */
public record Run(int from, int to) {
    /** Returns so many ranks round a ring from a first one: one run, or two if they pass the last rank. */
    public static List<Run> around(int first, int count, int size) {
        return count <= size - first
                ? List.of(new Run(first, first + count))
                : List.of(new Run(first, size), new Run(0, count - (size - first)));
    }

    public int length() {
        return to - from;
    }

    public boolean contains(Run other) {
        return from <= other.from && other.to <= to;
    }
}
