package dev.tutti.transport.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.Secret;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import java.io.IOException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** A socket that a test speaks through byte by byte. It polls the rank at the other end while it waits. */
record ScriptedPeer(Rank rank, SocketChannel channel) implements AutoCloseable {
    static TcpAddress addressOf(Rank rank) {
        return TcpAddress.decode(rank.transport.address()).orElseThrow();
    }

    static ScriptedPeer calling(Rank rank) throws IOException {
        SocketChannel channel = SocketChannel.open(addressOf(rank).sockets().getFirst());
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        return new ScriptedPeer(rank, channel);
    }

    static byte[] hello(int version, int caller, int callee) {
        return ByteBuffer.allocate(52)
                .put("tutti-tc".getBytes(US_ASCII))
                .putInt(version)
                .putInt(caller)
                .putInt(callee)
                .array();
    }

    /** Says hello as rank 1, and returns the proof that answers rank 0's challenge. */
    byte[] sendHello(Secret secret) throws IOException {
        write(hello(1, 1, 0));
        return secret.prove("tcp 1 caller 1 to 0 " + addressOf(rank).id(), read(32));
    }

    /** Becomes rank 1 to rank 0. */
    ScriptedPeer join() throws IOException {
        write(sendHello(Ranks.SECRET));
        assertThat(read(32))
                .isEqualTo(Ranks.SECRET.prove(
                        "tcp 1 callee 1 to 0 " + addressOf(rank).id(), new byte[32]));
        return this;
    }

    void write(byte[] bytes) throws IOException {
        assertThat(channel.write(ByteBuffer.wrap(bytes))).isEqualTo(bytes.length);
    }

    /** Returns that many bytes, or fewer if the rank hangs up first. */
    byte[] read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        try {
            while (bytes.hasRemaining() && channel.read(bytes) >= 0 && !Thread.interrupted()) {
                rank.poll();
            }
        } catch (SocketException reset) {
            // Hanging up on unread bytes resets the connection.
        }
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    void reset() throws IOException {
        channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
