package dev.tutti.coll;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The sizes of a buffer's blocks: one for all of them, or one each. */
final class BlockSizes {
    private static final long[] EQUAL = {};

    private final long each;
    private final long[] offsets;

    private BlockSizes(long each, long[] offsets) {
        this.each = each;
        this.offsets = offsets;
    }

    static BlockSizes equal(long bytes) {
        Shape.requireAtLeast(0, bytes, "size of a block");
        return new BlockSizes(bytes, EQUAL);
    }

    static BlockSizes of(long[] bytes) {
        if (bytes.length <= 1) {
            return equal(bytes.length == 0 ? 0 : bytes[0]);
        }
        long[] offsets = new long[bytes.length + 1];
        for (int block = 0; block < bytes.length; block++) {
            Shape.requireAtLeast(0, bytes[block], "size of a block");
            offsets[block + 1] = Math.addExact(offsets[block], bytes[block]);
        }
        return new BlockSizes(0, offsets);
    }

    long offset(int block) {
        return offsets.length == 0 ? Math.multiplyExact(each, block) : offsets[block];
    }

    long bytes(int block) {
        return offsets.length == 0 ? each : offsets[block + 1] - offsets[block];
    }

    @Override
    public String toString() {
        return offsets.length == 0
                ? Long.toString(each)
                : Arrays.toString(IntStream.range(0, offsets.length - 1)
                        .mapToLong(this::bytes)
                        .toArray());
    }
}
