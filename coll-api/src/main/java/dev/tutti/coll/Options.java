package dev.tutti.coll;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings that tune an algorithm, which are equal on all ranks. Each algorithm reads those that it {@linkplain
 * Algorithm#usedOptions declares}.
 */
public final class Options {
    /** No segments, no limit on requests, and fan-outs and a radix of 4. */
    public static final Options DEFAULT = new Options(0, 4, 4, 0, 4);

    /** Names one of the options. */
    public enum Key {
        /** {@link Options#segmentSize}. */
        SEGMENT_SIZE("segment size"),
        /** {@link Options#treeFanout}. */
        TREE_FANOUT("tree fan-out"),
        /** {@link Options#chainFanout}. */
        CHAIN_FANOUT("chain fan-out"),
        /** {@link Options#maxRequests}. */
        MAX_REQUESTS("max requests"),
        /** {@link Options#radix}. */
        RADIX("radix");

        private final String words;

        Key(String words) {
            this.words = words;
        }

        /** Returns the name in logs and reports, such as {@code segment size}. */
        @Override
        public String toString() {
            return words;
        }
    }

    private final long segmentSize;
    private final int treeFanout;
    private final int chainFanout;
    private final int maxRequests;
    private final int radix;

    /** The algorithm that is planning with this copy, and may read only what it has declared. Set on a fresh copy. */
    private @Nullable Algorithm reader;

    private Options(long segmentSize, int treeFanout, int chainFanout, int maxRequests, int radix) {
        this.segmentSize = segmentSize;
        this.treeFanout = treeFanout;
        this.chainFanout = chainFanout;
        this.maxRequests = maxRequests;
        this.radix = radix;
    }

    /** Returns the bytes in a segment of a pipeline; 0 for whole messages. */
    public long segmentSize() {
        requireDeclared(Key.SEGMENT_SIZE);
        return segmentSize;
    }

    /** Returns the number of children of a tree's node, at least 1. */
    public int treeFanout() {
        requireDeclared(Key.TREE_FANOUT);
        return treeFanout;
    }

    /** Returns the number of chains that start at the root, at least 1. */
    public int chainFanout() {
        requireDeclared(Key.CHAIN_FANOUT);
        return chainFanout;
    }

    /** Returns the most sends, and receives, that a rank has pending; 0 for no limit. */
    public int maxRequests() {
        requireDeclared(Key.MAX_REQUESTS);
        return maxRequests;
    }

    /** Returns the k of a k-nomial pattern, at least 2. */
    public int radix() {
        requireDeclared(Key.RADIX);
        return radix;
    }

    /** Returns the value of any option. */
    public long get(Key key) {
        return switch (key) {
            case SEGMENT_SIZE -> segmentSize();
            case TREE_FANOUT -> treeFanout();
            case CHAIN_FANOUT -> chainFanout();
            case MAX_REQUESTS -> maxRequests();
            case RADIX -> radix();
        };
    }

    /** Returns these options with another {@link #segmentSize}. */
    public Options withSegmentSize(long bytes) {
        Shape.requireAtLeast(0, bytes, "segment size");
        return new Options(bytes, treeFanout, chainFanout, maxRequests, radix);
    }

    /** Returns these options with another {@link #treeFanout}. */
    public Options withTreeFanout(int children) {
        Shape.requireAtLeast(1, children, "tree fan-out");
        return new Options(segmentSize, children, chainFanout, maxRequests, radix);
    }

    /** Returns these options with another {@link #chainFanout}. */
    public Options withChainFanout(int chains) {
        Shape.requireAtLeast(1, chains, "chain fan-out");
        return new Options(segmentSize, treeFanout, chains, maxRequests, radix);
    }

    /** Returns these options with another {@link #maxRequests}. */
    public Options withMaxRequests(int requests) {
        Shape.requireAtLeast(0, requests, "limit on requests");
        return new Options(segmentSize, treeFanout, chainFanout, requests, radix);
    }

    /** Returns these options with another {@link #radix}. */
    public Options withRadix(int k) {
        Shape.requireAtLeast(2, k, "radix");
        return new Options(segmentSize, treeFanout, chainFanout, maxRequests, k);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Options that
                && segmentSize == that.segmentSize
                && treeFanout == that.treeFanout
                && chainFanout == that.chainFanout
                && maxRequests == that.maxRequests
                && radix == that.radix;
    }

    @Override
    public int hashCode() {
        return Objects.hash(segmentSize, treeFanout, chainFanout, maxRequests, radix);
    }

    @Override
    public String toString() {
        return "segment size " + segmentSize + ", tree fan-out " + treeFanout + ", chain fan-out " + chainFanout
                + ", max requests " + maxRequests + ", radix " + radix;
    }

    /** Returns a copy that refuses the options which an algorithm has not declared. */
    Options readBy(Algorithm algorithm) {
        Options copy = new Options(segmentSize, treeFanout, chainFanout, maxRequests, radix);
        copy.reader = algorithm;
        return copy;
    }

    private void requireDeclared(Key key) {
        if (reader != null && !reader.usedOptions().contains(key)) {
            throw new IllegalArgumentException("The " + reader.kind() + " algorithm " + reader.name() + " reads the "
                    + key + ", which it does not declare. Add Options.Key." + key.name() + " to its usedOptions().");
        }
    }
}
