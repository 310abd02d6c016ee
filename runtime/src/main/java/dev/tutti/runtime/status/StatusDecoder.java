package dev.tutti.runtime.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.coll.Form;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Reads what an {@link StatusEncoder} wrote. Every length is checked against the bytes that are left, and every rank. */
final class StatusDecoder {
    interface Item<T> {
        T read() throws ProtocolException;
    }

    private final byte[] bytes;
    private final int size;
    private int at;

    /** The job has {@code size} ranks. */
    StatusDecoder(byte[] bytes, int size) {
        this.bytes = bytes;
        this.size = size;
    }

    long number() throws ProtocolException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && at < bytes.length; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw malformed();
    }

    int below(int limit) throws ProtocolException {
        long value = number();
        if (value < 0 || value >= limit) {
            throw malformed();
        }
        return (int) value;
    }

    int rank() throws ProtocolException {
        return below(size);
    }

    int count() throws ProtocolException {
        return below(size + 1);
    }

    boolean flag() throws ProtocolException {
        return below(2) == 1;
    }

    <T> T oneOf(T[] values) throws ProtocolException {
        return values[below(values.length)];
    }

    String text() throws ProtocolException {
        return new String(bytes(), UTF_8);
    }

    <T> List<T> list(Item<T> item) throws ProtocolException {
        List<T> items = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            items.add(item.read());
        }
        return items;
    }

    List<CallLog> logs() throws ProtocolException {
        return list(() -> {
            CallLog log = new CallLog(
                    number(),
                    text(),
                    oneOf(CallLog.State.values()),
                    BitSet.valueOf(bytes()),
                    number(),
                    number(),
                    list(this::number),
                    list(() -> new CallLog.Pending(number(), oneOf(Form.values()))));
            if (log.members().length() > size || log.count() < log.last().size()) {
                throw malformed();
            }
            return log;
        });
    }

    private byte[] bytes() throws ProtocolException {
        int length = length();
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    private int length() throws ProtocolException {
        int length = below(Integer.MAX_VALUE);
        if (length > bytes.length - at) {
            throw malformed();
        }
        return length;
    }

    static ProtocolException malformed() {
        return new ProtocolException("a malformed status message");
    }
}
