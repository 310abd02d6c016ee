package dev.tutti.transport.tcp;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * What a peer needs in order to reach a rank.
 *
 * @param id random, so that a rank of another job with the same secret cannot be taken for this one
 * @param maxPayload the longest payload that the rank's buffers take
 */
record TcpAddress(InetSocketAddress socket, long id, int maxPayload) {
    static final int MIN_PAYLOAD = 1024;

    byte[] encode() {
        byte[] host = socket.getAddress().getAddress();
        return ByteBuffer.allocate(18 + host.length)
                .putInt(Handshake.VERSION)
                .putLong(id)
                .putInt(maxPayload)
                .putChar((char) socket.getPort())
                .put(host)
                .array();
    }

    /** Returns nothing for what is not an address of this wire version. */
    static Optional<TcpAddress> decode(byte[] bytes) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            int version = in.getInt();
            long id = in.getLong();
            int maxPayload = in.getInt();
            int port = in.getChar();
            byte[] host = new byte[in.remaining()];
            in.get(host);
            InetSocketAddress socket = new InetSocketAddress(InetAddress.getByAddress(host), port);
            return version == Handshake.VERSION && maxPayload >= MIN_PAYLOAD
                    ? Optional.of(new TcpAddress(socket, id, maxPayload))
                    : Optional.empty();
        } catch (BufferUnderflowException | UnknownHostException e) {
            return Optional.empty();
        }
    }

    String describe() {
        return socket.getAddress().getHostAddress() + " port " + socket.getPort();
    }
}
