package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A message between a {@link Lobby} and one of its clients. It is the body of a {@link ControlMessage}:
 *
 * <pre>
 * step:8 | number:64 | body
 * </pre>
 */
public final class LobbyMessage {
    /** "Up" is from a client to the lobby, and "down" the other way. */
    public enum Step {
        /** Up, first: after how many milliseconds of silence the client is to be dropped. A guest introduces itself. */
        ENTER,
        /** Up. The lobby answers with its STATE. */
        HEARTBEAT,
        /** Down: to a host, how many guests wait; to a guest, the lobby's {@linkplain Lobby#priority priority}. */
        STATE,
        /** Down: the rank that serves the lobby has closed its job, though others may go on. */
        CLOSING,
        /** Up: the host reserves at most so many guests, the earliest first. */
        TAKE,
        /** Down: the id and the introduction of a guest that is reserved. */
        GUEST,
        /** Down: the end of the answer to a TAKE. */
        TAKEN,
        /** Up, and passed on to the guest that has this id: how it is to join. */
        INVITE,
        /** Up, and passed on with the guest's id: all its ranks have connected to the new domain's coordinator. */
        CONNECTED,
        /** Up: the reserved guests that have not been invited are to wait again. */
        RELEASE,
        /** Down: the reserved guest that has this id has hung up, or fallen silent. */
        GONE
    }

    private static final Step[] STEPS = Step.values();
    private static final int HEADER = 1 + Long.BYTES;

    public final Step step;
    public final long number;
    public final byte[] body;

    private LobbyMessage(Step step, long number, byte[] body) {
        this.step = step;
        this.number = number;
        this.body = body;
    }

    public static ControlMessage of(Step step, long number) {
        return of(step, number, new byte[0]);
    }

    public static ControlMessage of(Step step, long number, byte[] body) {
        ByteBuffer out = ByteBuffer.allocate(HEADER + body.length);
        return new ControlMessage(
                Kind.LOBBY,
                0,
                out.put((byte) step.ordinal()).putLong(number).put(body).array());
    }

    public static LobbyMessage decode(ControlMessage message) throws ProtocolException {
        byte[] bytes = message.body();
        if (message.kind() != Kind.LOBBY || bytes.length < HEADER || bytes[0] < 0 || bytes[0] >= STEPS.length) {
            throw new ProtocolException("a malformed message");
        }
        return new LobbyMessage(
                STEPS[bytes[0]], ByteBuffer.wrap(bytes).getLong(1), Arrays.copyOfRange(bytes, HEADER, bytes.length));
    }

    public ProtocolException unexpected() {
        return new ProtocolException("an unexpected message, " + step);
    }
}
