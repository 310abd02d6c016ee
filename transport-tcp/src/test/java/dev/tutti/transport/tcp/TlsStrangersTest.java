package dev.tutti.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.tls.TlsChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TlsStrangersTest {
    private final TcpComponent tcp = new TcpComponent(true);

    @Test
    void aCallerThatDoesNotEncryptIsDroppedUnanswered() throws IOException {
        try (Ranks ranks = new Ranks(tcp, Settings.DEFAULTS, 2);
                ScriptedPeer caller = ScriptedPeer.calling(ranks.get(0))) {
            caller.write(ScriptedPeer.hello(Handshake.VERSION, 1, 0));

            assertThat(caller.read(1)).isEmpty();
            ranks.pass(1, 0, 100);
        }
    }

    @Test
    void aRelayWithATlsConnectionToEachRankCannotPassAProofOn() throws IOException {
        try (Ranks ranks = new Ranks(tcp, Settings.DEFAULTS, 2);
                Rank caller = new Rank(tcp, Settings.DEFAULTS, 1, 2, Ranks.SECRET);
                ServerSocketChannel relay = ServerSocketChannel.open();
                ScriptedPeer toCallee = ScriptedPeer.calling(ranks.get(0))) {
            relay.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            long id = ScriptedPeer.addressOf(ranks.get(0)).id();
            caller.connect(0, new TcpAddress(List.of((InetSocketAddress) relay.getLocalAddress()), id, 1024).encode());
            assertThat(caller.offer(0, 8)).isFalse();
            try (ScriptedPeer toCaller = new ScriptedPeer(caller, relay.accept())) {
                toCaller.channel().configureBlocking(false);
                toCallee.write(toCaller.read(52));
                int bytes = TlsChannel.MOST_PLAINTEXT;
                TlsChannel front = TlsChannel.server(toCaller.channel(), bytes, ByteBuffer.allocate(0));
                TlsChannel back = TlsChannel.client(toCallee.channel(), bytes);
                ByteBuffer proof = ByteBuffer.allocate(32);
                ByteBuffer answer = ByteBuffer.allocate(32);
                while (proof.hasRemaining() || !back.isEstablished()) {
                    caller.poll();
                    ranks.get(0).poll();
                    assertThat(front.read(proof) | back.read(answer)).isNotNegative();
                }
                assertThat(back.write(proof.flip())).isEqualTo(32);
                while (answer.position() == 0 && back.read(answer) >= 0) {
                    ranks.get(0).poll();
                }

                assertThat(answer.position()).isZero();
            }
        }
    }
}
