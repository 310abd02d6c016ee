package dev.tutti.runtime.bootstrap.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.membership.ControlMessage;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * A rank's request about a published name. The answer is the same, with the port that the service then has, or none. A
 * request may be sent several times. The body is:
 *
 * <pre>
 * action:8 | id:64 | length of service:32 | service | port
 * </pre>
 *
 * @param port empty for none
 */
public record NameMessage(Action action, long id, String service, String port) {
    public enum Action {
        PUBLISH,
        LOOKUP,
        UNPUBLISH,
        /** Tells a coordinator that takes over of a name that the sender holds. It has no answer. */
        RESTORE,
        /** The answer to a PUBLISH of a name that another rank holds. */
        TAKEN
    }

    private static final int HEADER = 1 + Long.BYTES + Integer.BYTES;

    public static NameMessage decode(ControlMessage message) throws ProtocolException {
        byte[] body = message.body();
        ByteBuffer in = ByteBuffer.wrap(body);
        int length = body.length < HEADER ? -1 : in.getInt(1 + Long.BYTES);
        if (length < 0 || length > body.length - HEADER || body[0] < 0 || body[0] >= Action.values().length) {
            throw new ProtocolException("a malformed message about a name");
        }
        return new NameMessage(
                Action.values()[body[0]],
                in.getLong(1),
                new String(body, HEADER, length, UTF_8),
                new String(body, HEADER + length, body.length - HEADER - length, UTF_8));
    }

    public ControlMessage encode(int rank) {
        byte[] name = service.getBytes(UTF_8);
        byte[] value = port.getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(HEADER + name.length + value.length)
                .put((byte) action.ordinal())
                .putLong(id)
                .putInt(name.length)
                .put(name)
                .put(value);
        return new ControlMessage(ControlMessage.Kind.NAME, rank, out.array());
    }
}
