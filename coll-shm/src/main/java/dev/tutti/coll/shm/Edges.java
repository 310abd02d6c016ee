package dev.tutti.coll.shm;

import dev.tutti.Data;
import java.util.Arrays;

/**
 * The blocks that a rank sends, or those that it receives. The blocks for one peer follow each other as one stream;
 * there are several only where a topology has several edges between two ranks.
 */
final class Edges {
    private static final int PRIMITIVES_SHIFT = 40;
    private static final int HASH_SHIFT = 48;

    int count;
    int[] peers;
    Data[] data;

    /** Where each block lies in its data, its length, and where it starts in its peer's stream. */
    long[] offsets;

    long[] lengths;
    long[] starts;

    private final long[] summaries;

    Edges(int ranks) {
        summaries = new long[ranks];
        peers = new int[ranks];
        data = new Data[ranks];
        offsets = new long[ranks];
        lengths = new long[ranks];
        starts = new long[ranks];
    }

    void add(int peer, Data memory, long offset, long length) {
        if (count == peers.length) {
            grow();
        }
        long start = bytesIn(summaries[peer]);
        summaries[peer] += length + ((start * 0x9E3779B97F4A7C15L) & (-1L << HASH_SHIFT));
        summaries[peer] |= length == 0 ? 0 : (long) memory.type().primitives() << PRIMITIVES_SHIFT;
        peers[count] = peer;
        data[count] = memory;
        offsets[count] = offset;
        lengths[count] = length;
        starts[count++] = start;
    }

    /** Describes a stream in one word: {@code a hash of where its blocks start:16 | primitives:8 | bytes:40}. */
    long summary(int peer) {
        return summaries[peer];
    }

    static long bytesIn(long summary) {
        return summary & ((1L << PRIMITIVES_SHIFT) - 1);
    }

    static int primitivesIn(long summary) {
        return (int) (summary >>> PRIMITIVES_SHIFT) & 0xff;
    }

    static boolean areCutAlike(long summary, long other) {
        return (summary ^ other) >>> HASH_SHIFT == 0;
    }

    void clear() {
        while (count > 0) {
            summaries[peers[--count]] = 0;
            data[count] = Data.empty();
        }
    }

    private void grow() {
        peers = Arrays.copyOf(peers, 2 * count);
        data = Arrays.copyOf(data, 2 * count);
        offsets = Arrays.copyOf(offsets, 2 * count);
        lengths = Arrays.copyOf(lengths, 2 * count);
        starts = Arrays.copyOf(starts, 2 * count);
    }
}
