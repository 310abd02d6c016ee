package dev.tutti.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.PortRange;
import dev.tutti.transport.tls.TlsChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A rank joins through a relay, which makes the greeting ask for TLS, as it does when it goes to another host. */
@Timeout(120)
class EncryptedRendezvousTest {
    private static final WaitTimeout TIMEOUT = new WaitTimeout(0, Duration.ZERO, Duration.ofDays(1));
    private static final String SECRET = Secret.generate();

    /** What the relay has been able to read. */
    private final ByteArrayOutputStream seen = new ByteArrayOutputStream();

    @Test
    void aRelayThatPassesBytesOnReadsNothingOfALongMessage() throws IOException {
        byte[] value = "private ".repeat(50_000).getBytes(ISO_8859_1);
        try (CoordinatorServer server = CoordinatorServer.onFreePort(1, true, PortRange.ANY, SECRET)) {
            BootstrapClient rank = join(server, SECRET, false);

            assertThat(rank.exchange(Map.of("key", value), TIMEOUT).optional("key"))
                    .containsExactly(value);
            assertThat(seen.toString(ISO_8859_1))
                    .hasSizeGreaterThan(2 * value.length)
                    .doesNotContain("private");
            rank.fail("is done");
        }
    }

    @Test
    void aRankWithAnotherSecretIsToldSo() {
        try (CoordinatorServer server = CoordinatorServer.onFreePort(1, true, PortRange.ANY, SECRET)) {
            assertThatThrownBy(() -> join(server, Secret.generate(), false))
                    .hasMessageContaining("its secret is not the job's");
        }
    }

    @Test
    void aRelayWithATlsConnectionToEachEndCannotPassAProofOn() {
        try (CoordinatorServer server = CoordinatorServer.onFreePort(1, true, PortRange.ANY, SECRET)) {
            assertThatThrownBy(() -> join(server, SECRET, true)).hasMessageContaining("its secret is not the job's");
            assertThat(server.coordinator().admits(0)).isTrue();
        }
    }

    @Test
    void aShortSecretIsStretchedUnderTlsOnly() {
        // From Python: hashlib.pbkdf2_hmac("sha256", b"short", b"tutti rendezvous", 600000).hex()
        Secret stretched = new Secret("99da46979d6f40353d86984f7c194298d3579d31a0b11ba8615485e1745bf83f");
        Credentials credentials = new Credentials("short", true);
        byte[] challenge = Secret.challenge();

        assertThat(credentials.secret(true).prove("", challenge)).isEqualTo(stretched.prove("", challenge));
        assertThat(credentials.secret(false).prove("", challenge)).isEqualTo(new Secret("short").prove("", challenge));
    }

    private BootstrapClient join(CoordinatorServer server, String secret, boolean decrypting) throws IOException {
        try (ServerSocketChannel relay = ServerSocketChannel.open()) {
            relay.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Thread.ofPlatform().daemon().start(() -> relay(relay, server.port(), decrypting));
            String address = CoordinatorAddress.write(
                    InetAddress.getLoopbackAddress(), relay.socket().getLocalPort());
            return ProcessBootstrap.join(
                    new Rendezvous(0, 1, address, secret),
                    true,
                    new JoinSettings(TIMEOUT, new HeartbeatTimeouts(60_000), PortRange.ANY, true));
        }
    }

    private void relay(ServerSocketChannel listener, int port, boolean decrypting) {
        try (SocketChannel rank = listener.accept();
                SocketChannel coordinator =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
            ControlMessage greeting = RawMessages.read(coordinator.socket());
            greeting.body()[greeting.body().length - 1] = 1;
            rank.write(ByteBuffer.wrap(RawMessages.encode(greeting.kind(), 0, greeting.body())));
            rank.configureBlocking(false);
            coordinator.configureBlocking(false);
            ByteChannel front = decrypting ? TlsChannel.server(rank, 4096, ByteBuffer.allocate(0)) : rank;
            ByteChannel back = decrypting ? TlsChannel.client(coordinator, 4096) : coordinator;
            ByteBuffer up = ByteBuffer.allocate(1 << 16);
            ByteBuffer down = ByteBuffer.allocate(1 << 16);
            while (pass(front, up, back) && pass(back, down, front)) {
                LockSupport.parkNanos(100_000);
            }
        } catch (IOException _) {
            // One end has hung up.
        }
    }

    /** Returns false once the stream has ended. */
    private boolean pass(ByteChannel from, ByteBuffer held, ByteChannel to) throws IOException {
        int start = held.position();
        int count = from.read(held);
        seen.write(held.array(), held.arrayOffset() + start, held.position() - start);
        to.write(held.flip());
        held.compact();
        return count >= 0;
    }
}
