package dev.tutti.coll.shm;

import dev.tutti.Data;
import dev.tutti.datatype.BasicType;
import dev.tutti.datatype.TypeSignature;
import java.util.Arrays;

/**
 * The blocks that a rank sends, or those that it receives. The blocks for one peer follow each other as one stream;
 * there are several only where a topology has several edges between two ranks.
 */
final class Edges {
    private static final int PRIMITIVES_SHIFT = 40;
    private static final int PRIMITIVES_MASK = (1 << BasicType.SET_BITS) - 1;
    private static final int HASH_SHIFT = PRIMITIVES_SHIFT + BasicType.SET_BITS;
    private static final int ORDER_SHIFT = 56;
    private static final long WITHOUT_ORDER = (1L << ORDER_SHIFT) - 1;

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

    /**
     * Describes a stream in one word: {@code a hash of where its blocks start:14 | primitives:10 | bytes:40}. With several
     * primitives, the top 8 bits are a hash of their order instead, or 0 if a block is of plain bytes.
     */
    long summary(int peer) {
        long summary = summaries[peer];
        return isMixed(summary) ? (summary & WITHOUT_ORDER) | order(peer) << ORDER_SHIFT : summary;
    }

    /** Returns false if a peer's stream, whose size and set of primitives fit this one's, has another order. */
    boolean hasOrderOf(int peer, long theirs) {
        if (!isMixed(summaries[peer]) || primitivesIn(theirs) == 0) {
            return true;
        }
        if (isMixed(theirs)) {
            long order = theirs >>> ORDER_SHIFT;
            return order == 0 || order(peer) == 0 || order == order(peer);
        }
        // At least one of the peer's blocks is of its one primitive. The others may be plain bytes.
        for (int edge = 0; edge < count; edge++) {
            if (peers[edge] == peer && lengths[edge] > 0) {
                if (primitives(edge) == 0 || signature(edge) == TypeSignature.hashOfPrimitive(primitivesIn(theirs))) {
                    return true;
                }
            }
        }
        return false;
    }

    int primitives(int edge) {
        return lengths[edge] == 0 ? 0 : data[edge].type().primitives();
    }

    long signature(int edge) {
        return data[edge].type().signature(offsets[edge], lengths[edge]);
    }

    static long bytesIn(long summary) {
        return summary & ((1L << PRIMITIVES_SHIFT) - 1);
    }

    static int primitivesIn(long summary) {
        return (int) (summary >>> PRIMITIVES_SHIFT) & PRIMITIVES_MASK;
    }

    static boolean areCutAlike(long summary, long other) {
        long compared = isMixed(summary) || isMixed(other) ? WITHOUT_ORDER : -1;
        return ((summary ^ other) & compared) >>> HASH_SHIFT == 0;
    }

    void clear() {
        while (count > 0) {
            summaries[peers[--count]] = 0;
            data[count] = Data.empty();
        }
    }

    private static boolean isMixed(long summary) {
        return Integer.bitCount(primitivesIn(summary)) > 1;
    }

    private long order(int peer) {
        long hash = 0;
        for (int edge = 0; edge < count; edge++) {
            if (peers[edge] == peer && lengths[edge] > 0) {
                if (primitives(edge) == 0) {
                    return 0;
                }
                hash = (Long.rotateLeft(hash, 31) ^ signature(edge)) * 0x9E3779B97F4A7C15L;
            }
        }
        return 1 + (hash >>> Integer.SIZE) % 255;
    }

    private void grow() {
        peers = Arrays.copyOf(peers, 2 * count);
        data = Arrays.copyOf(data, 2 * count);
        offsets = Arrays.copyOf(offsets, 2 * count);
        lengths = Arrays.copyOf(lengths, 2 * count);
        starts = Arrays.copyOf(starts, 2 * count);
    }
}
