package dev.tutti.runtime.window;

import java.nio.ByteBuffer;

/**
 * What an origin knows of one piece of a target's memory.
 *
 * @param start its first address in the window
 * @param primitives what typed memory holds, as {@link dev.tutti.Datatype#primitives} gives it
 */
record Extent(long start, long bytes, int primitives) {
    static final int BYTES = 2 * Long.BYTES + Integer.BYTES;
    static final Extent EMPTY = new Extent(0, 0, 0);

    static Extent read(ByteBuffer in) {
        Extent extent = new Extent(in.getLong(), in.getLong(), in.getInt());
        Protocol.require((extent.start | extent.bytes | extent.start + extent.bytes) >= 0, "an extent is negative");
        return extent;
    }

    ByteBuffer write(ByteBuffer out) {
        return out.putLong(start).putLong(bytes).putInt(primitives);
    }

    boolean holds(long lowest, long span) {
        return lowest >= start && span <= bytes - (lowest - start);
    }
}
