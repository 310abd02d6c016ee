package dev.tutti.runtime.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.TuttiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Whom a rank reaches by one transport, itself included, and what it advertises for that transport. The ranks are kept
 * as ranges, and those of one host or fabric all say the same, so a job's reaches take room in proportion to its size.
 *
 * <pre>
 * preference:32 | bounds:32 | (first rank:32 | rank after the last:32)* | (attribute | 0:8)*
 * </pre>
 */
public final class Reach {
    private static final int HEADER = 2 * Integer.BYTES;

    private final int preference;

    /** Rising. A range starts at each even index, and ends before the next number. */
    private final int[] bounds;

    private final Set<String> attributes = new HashSet<>();

    /** Decodes a reach in a job of so many ranks. */
    public Reach(byte[] encoded, int size) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        int count = encoded.length < HEADER ? -1 : in.getInt(Integer.BYTES);
        if (count < 0 || count % 2 != 0 || count > (encoded.length - HEADER) / Integer.BYTES) {
            throw malformed();
        }
        preference = in.getInt(0);
        in.position(HEADER);
        bounds = new int[count];
        for (int i = 0; i < count; i++) {
            bounds[i] = in.getInt();
            if (bounds[i] <= (i == 0 ? -1 : bounds[i - 1]) || bounds[i] > size) {
                throw malformed();
            }
        }
        for (int start = in.position(), end = start; end < encoded.length; end++) {
            if (encoded[end] == 0) {
                attributes.add(new String(encoded, start, end - start, UTF_8));
                start = end + 1;
            }
        }
    }

    /** {@code preference} is 0 for the rank's best transport. */
    public static byte[] encode(int preference, BitSet ranks, Set<String> attributes) {
        StringBuilder names = new StringBuilder();
        for (String attribute : new TreeSet<>(attributes)) {
            names.append(attribute).append('\0');
        }
        byte[] text = names.toString().getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(HEADER + 2 * Integer.BYTES * ranks.cardinality() + text.length);
        out.position(HEADER);
        for (int first = ranks.nextSetBit(0); first >= 0; ) {
            int end = ranks.nextClearBit(first);
            out.putInt(first).putInt(end);
            first = ranks.nextSetBit(end);
        }
        out.putInt(0, preference).putInt(Integer.BYTES, (out.position() - HEADER) / Integer.BYTES);
        return Arrays.copyOf(out.put(text).array(), out.position());
    }

    int preference() {
        return preference;
    }

    Set<String> attributes() {
        return attributes;
    }

    boolean contains(int rank) {
        int found = Arrays.binarySearch(bounds, rank);
        return (found >= 0 ? found : -found - 2) % 2 == 0;
    }

    boolean containsAll(BitSet ranks) {
        int rank = ranks.nextSetBit(0);
        for (int i = 0; i < bounds.length && rank >= bounds[i]; i += 2) {
            rank = ranks.nextSetBit(bounds[i + 1]);
        }
        return rank < 0;
    }

    /** Returns the lowest rank from some rank on that is both here and among {@code ranks}, or -1. */
    int nextAmong(BitSet ranks, int from) {
        int rank = ranks.nextSetBit(from);
        for (int i = 0; i < bounds.length && rank >= 0; i += 2) {
            rank = ranks.nextSetBit(Math.max(rank, bounds[i]));
            if (rank < bounds[i + 1]) {
                return rank;
            }
        }
        return -1;
    }

    private static TuttiException malformed() {
        return new TuttiException("A rank's list of the ranks that it reaches is malformed.");
    }
}
