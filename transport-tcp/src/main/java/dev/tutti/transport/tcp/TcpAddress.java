package dev.tutti.transport.tcp;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What a peer needs in order to reach a rank.
 *
 * @param sockets where it listens, the preferred first
 * @param id random, so that a rank of another job with the same secret cannot be taken for this one
 * @param maxPayload the longest payload that the rank's buffers take
 */
record TcpAddress(List<InetSocketAddress> sockets, long id, int maxPayload) {
    static final int MIN_PAYLOAD = 1024;
    static final int MAX_SOCKETS = 32;

    private static final int HEADER = 16;
    private static final int LONGEST_SOCKET = 19;

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(HEADER + sockets.size() * LONGEST_SOCKET)
                .putInt(Handshake.VERSION)
                .putLong(id)
                .putInt(maxPayload);
        for (InetSocketAddress socket : sockets) {
            byte[] host = socket.getAddress().getAddress();
            out.putChar((char) socket.getPort()).put((byte) host.length).put(host);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Returns nothing for what is not an address of this wire version. */
    static Optional<TcpAddress> decode(byte[] bytes) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            int version = in.getInt();
            long id = in.getLong();
            int maxPayload = in.getInt();
            List<InetSocketAddress> sockets = new ArrayList<>();
            do {
                int port = in.getChar();
                byte[] host = new byte[Byte.toUnsignedInt(in.get())];
                in.get(host);
                sockets.add(new InetSocketAddress(InetAddress.getByAddress(host), port));
            } while (in.hasRemaining() && sockets.size() < MAX_SOCKETS);
            return version == Handshake.VERSION && maxPayload >= MIN_PAYLOAD && !in.hasRemaining()
                    ? Optional.of(new TcpAddress(List.copyOf(sockets), id, maxPayload))
                    : Optional.empty();
        } catch (BufferUnderflowException | UnknownHostException e) {
            return Optional.empty();
        }
    }
}
