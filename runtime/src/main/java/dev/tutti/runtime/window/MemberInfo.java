package dev.tutti.runtime.window;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What a rank tells the others when they make a window.
 *
 * @param contextId its own number for the window
 * @param token what maps its memory, or nothing
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record MemberInfo(Flavor flavor, long contextId, int unit, AddressRange range, byte[] token) {
    static MemberInfo read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new MemberInfo(
                Flavor.values()[in.get()],
                in.getLong(),
                in.getInt(),
                AddressRange.read(in),
                Arrays.copyOfRange(bytes, in.position(), bytes.length));
    }

    byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES + Integer.BYTES + AddressRange.BYTES + token.length);
        return range.write(out.put((byte) flavor.ordinal()).putLong(contextId).putInt(unit))
                .put(token)
                .array();
    }
}
