package dev.tutti.coll;

import java.util.Objects;

/** The settings that tune an algorithm, which are equal on all ranks. Each algorithm reads those that apply to it. */
public final class Options {
    /** No segments, no limit on requests, and fan-outs and a radix of 4. */
    public static final Options DEFAULT = new Options(0, 4, 4, 0, 4);

    private final long segmentSize;
    private final int treeFanout;
    private final int chainFanout;
    private final int maxRequests;
    private final int radix;

    private Options(long segmentSize, int treeFanout, int chainFanout, int maxRequests, int radix) {
        this.segmentSize = segmentSize;
        this.treeFanout = treeFanout;
        this.chainFanout = chainFanout;
        this.maxRequests = maxRequests;
        this.radix = radix;
    }

    /** Returns the bytes in a segment of a pipeline; 0 for whole messages. */
    public long segmentSize() {
        return segmentSize;
    }

    /** Returns the number of children of a tree's node, at least 1. */
    public int treeFanout() {
        return treeFanout;
    }

    /** Returns the number of chains that start at the root, at least 1. */
    public int chainFanout() {
        return chainFanout;
    }

    /** Returns the most sends, and receives, that a rank has pending; 0 for no limit. */
    public int maxRequests() {
        return maxRequests;
    }

    /** Returns the k of a k-nomial pattern, at least 2. */
    public int radix() {
        return radix;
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
}
