package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.status.FinalLogs;
import java.util.BitSet;

/** The sum of the checksums with which ranks have left. Each rank keeps its own, which outlasts a coordinator. */
final class Checksums {
    private final BitSet counted = new BitSet();
    private long total;

    synchronized void add(int rank, long checksum) {
        if (checksum != FinalLogs.UNKNOWN && !counted.get(rank)) {
            counted.set(rank);
            total += checksum;
        }
    }

    /** Returns whether all of so many ranks have left with no failure, and their collectives were not the same. */
    synchronized boolean differ(int size) {
        return total != 0 && counted.cardinality() == size;
    }
}
