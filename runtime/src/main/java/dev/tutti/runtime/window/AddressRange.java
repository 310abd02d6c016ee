package dev.tutti.runtime.window;

import dev.tutti.transport.Rdma;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What an origin knows of one piece of a target's memory.
 *
 * @param start its first address in the window
 * @param primitives what typed memory holds, as {@link dev.tutti.Datatype#primitives} gives it
 * @param key what lets an RDMA device reach it, if it is registered
 */
record AddressRange(long start, long bytes, int primitives, Rdma.@Nullable Key key) {
    static final int BYTES = 5 * Long.BYTES + Integer.BYTES;
    static final AddressRange EMPTY = new AddressRange(0, 0, 0, null);

    private static final Rdma.Key NO_KEY = new Rdma.Key(0, 0, 0);

    static AddressRange read(ByteBuffer in) {
        Rdma.Key key = new Rdma.Key(in.getLong(), in.getLong(), in.getLong());
        AddressRange range = new AddressRange(in.getLong(), in.getLong(), in.getInt(), key.length() == 0 ? null : key);
        RmaProtocol.require((range.start | range.bytes | (range.start + range.bytes)) >= 0, "a range is negative");
        return range;
    }

    ByteBuffer write(ByteBuffer out) {
        Rdma.Key sent = key == null ? NO_KEY : key;
        out.putLong(sent.address()).putLong(sent.length()).putLong(sent.token());
        return out.putLong(start).putLong(bytes).putInt(primitives);
    }

    boolean holds(long lowest, long span) {
        return lowest >= start && span <= bytes - (lowest - start);
    }
}
