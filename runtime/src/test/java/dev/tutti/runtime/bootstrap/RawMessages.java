package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** The format of a {@code ControlChannel}, for tests that play one end with a plain socket. */
final class RawMessages {
    private RawMessages() {}

    static byte[] encode(Kind kind, int rank, byte[] body) {
        return ByteBuffer.allocate(3 * Integer.BYTES + body.length)
                .putInt(kind.ordinal())
                .putInt(rank)
                .putInt(body.length)
                .put(body)
                .array();
    }

    static ControlMessage read(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return new ControlMessage(Kind.values()[in.readInt()], in.readInt(), in.readNBytes(in.readInt()));
    }
}
