package dev.tutti.transport.tcp;

import static dev.tutti.transport.tcp.ScriptedPeer.addressOf;
import static dev.tutti.transport.tcp.ScriptedPeer.hello;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.Secret;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrangersTest {
    private final TcpComponent tcp = new TcpComponent();
    private final List<ScriptedPeer> strangers = new ArrayList<>();
    private Ranks ranks;

    @BeforeEach
    void openJob() throws IOException {
        ranks = new Ranks(tcp, Settings.DEFAULTS, 2);
    }

    @AfterEach
    void theJobGoesOn() throws IOException {
        try (Ranks job = ranks) {
            job.pass(1, 0, 100);
            job.pass(0, 1, 100);
            assertThat(job.get(0).losses).isEmpty();
        }
        for (ScriptedPeer stranger : strangers) {
            stranger.close();
        }
    }

    private ScriptedPeer stranger() throws IOException {
        strangers.add(ScriptedPeer.calling(ranks.get(0)));
        return strangers.getLast();
    }

    @Test
    void garbageIsDroppedUnanswered() throws IOException {
        Random random = new Random(11);
        for (int i = 0; i < 100; i++) {
            byte[] garbage = new byte[random.nextInt(200)];
            random.nextBytes(garbage);
            ScriptedPeer stranger = stranger();
            stranger.write(garbage);
            stranger.channel().shutdownOutput();

            assertThat(stranger.read(1)).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 0", "1, -1, 0", "1, 2, 0", "1, 1, 1"})
    void aHelloOfAnotherVersionOrForOtherRanksIsDroppedUnanswered(int version, int caller, int callee)
            throws IOException {
        ScriptedPeer stranger = stranger();
        stranger.write(hello(version, caller, callee));

        assertThat(stranger.read(1)).isEmpty();
    }

    @Test
    void aCallerWithTheWrongSecretGetsNoProof() throws IOException {
        ScriptedPeer stranger = stranger();
        stranger.write(stranger.sendHello(new Secret("a guess")));

        assertThat(stranger.read(1)).isEmpty();
    }

    @Test
    void aProofServesOnOneConnectionOnly() throws IOException {
        byte[] proof = stranger().sendHello(Ranks.SECRET);
        ScriptedPeer second = stranger();
        second.sendHello(Ranks.SECRET);
        second.write(proof);

        assertThat(second.read(1)).isEmpty();
    }

    @Test
    void anotherJobWithTheSameSecretIsTurnedAway() throws IOException {
        TcpAddress real = addressOf(ranks.get(0));
        try (Rank other = new Rank(tcp, Settings.DEFAULTS, 1, 2, Ranks.SECRET)) {
            other.connect(0, new TcpAddress(real.sockets(), real.id() + 1, real.maxPayload()).encode());

            ranks.pollUntil(() -> other.offer(0, 8) || (other.poll() && other.losses.containsKey(0)));

            assertThat(other.losses.get(0)).contains("before the job's secret was proved");
        }
    }

    @Test
    void aListenerThatDoesNotKnowTheSecretGetsNoFrame() throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open();
                Rank rank = new Rank(tcp, Settings.DEFAULTS, 0, 2, Ranks.SECRET)) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            rank.connect(1, new TcpAddress(List.of((InetSocketAddress) server.getLocalAddress()), 7, 1024).encode());
            assertThat(rank.offer(1, 8)).isFalse();
            try (ScriptedPeer listener = new ScriptedPeer(rank, server.accept())) {
                listener.channel().configureBlocking(false);
                assertThat(listener.read(52)).hasSize(52);
                listener.write(new byte[32]);
                listener.write(listener.read(32));

                assertThat(listener.read(1)).isEmpty();
                assertThat(rank.offer(1, 8)).isFalse();
                assertThat(rank.losses.get(1)).contains("does not know the job's secret");
            }
        }
    }

    @Test
    void halfOpenConnectionsTakeFewDescriptorsAndAPeerThatTheyPushOutCallsAgain() throws IOException {
        assertThat(ranks.get(1).offer(0, 8)).isFalse();
        int before = new File("/proc/self/fd").list().length;

        int flood = 500;
        for (int i = 0; i < flood; i++) {
            stranger().write(hello(1, 1, 0));
            assertThat(strangers.getLast().read(32)).hasSize(32);
            ranks.get(0).transport.arm();
            ranks.get(0).selector.selectNow();
            ranks.get(0).transport.disarm();
        }

        assertThat(strangers.getFirst().read(1)).isEmpty();
        assertThat(new File("/proc/self/fd").list().length - before - flood)
                .isLessThan(Listener.MOST_UNAUTHENTICATED + 10);
    }
}
