package dev.tutti.transport.tcp;

import static dev.tutti.transport.tcp.ScriptedPeer.addressOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpTransportTest {
    /** A close that waits this out fails its test by the timeout. */
    private static final Settings PATIENT = Settings.DEFAULTS.with(TcpComponent.LINGER, Duration.ofHours(1));

    private final TcpComponent tcp = new TcpComponent();

    @Test
    void listensOnTheLocalAddressOnlyAndConnectsNothingBeforeFirstUse() throws IOException {
        try (Ranks ranks = new Ranks(tcp, PATIENT, 3)) {
            Rank rank = ranks.get(0);
            rank.poll();
            rank.transport.arm();

            assertThat(rank.selector.keys()).hasSize(1);
            ServerSocketChannel server =
                    (ServerSocketChannel) rank.selector.keys().iterator().next().channel();
            assertThat(((InetSocketAddress) server.getLocalAddress()).getAddress())
                    .matches(address -> address.isLoopbackAddress());
        }
    }

    @Test
    void ranksThatCallEachOtherInAnyOrderEndUpOnOneConnection() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            try (Ranks ranks = new Ranks(tcp, PATIENT, 2)) {
                while (ranks.get(0).received[1] < 3 || ranks.get(1).received[0] < 3) {
                    Rank rank = ranks.get(random.nextInt(2));
                    if (random.nextInt(3) == 0) {
                        rank.offer(1 - rank.number, 50);
                    } else {
                        // So that this poll asks the selector, whatever the clock says.
                        rank.transport.disarm();
                        rank.poll();
                    }
                    assertThat(rank.losses).as("seed %d", seed).isEmpty();
                }

                // The losing call may still be on its way out.
                ranks.pollUntil(() ->
                        sockets(ranks.get(0)).size() + sockets(ranks.get(1)).size() <= 2);
                assertThat(sockets(ranks.get(0))).hasSize(1);
                assertThat(sockets(ranks.get(1))).hasSize(1);
            }
        }
    }

    private static List<SelectionKey> sockets(Rank rank) {
        rank.transport.arm();
        rank.transport.disarm();
        return rank.selector.keys().stream()
                .filter(key -> key.isValid() && key.channel() instanceof SocketChannel)
                .toList();
    }

    @Test
    void ranksWithDifferentFrameSizesUseTheSmaller() throws IOException {
        try (Rank small = new Rank(tcp, PATIENT.with(TcpComponent.FRAME_SIZE, 2000L), 0, 2, Ranks.SECRET);
                Rank large = new Rank(tcp, PATIENT, 1, 2, Ranks.SECRET)) {
            small.connect(1, large.transport.address());
            large.connect(0, small.transport.address());

            assertThat(small.endpoint(1).maxPayload()).isEqualTo(2000);
            assertThat(large.endpoint(0).maxPayload()).isEqualTo(2000);
        }
    }

    @Test
    void aRankOfSixtyFourHoldsUnderNineMebibytesOfBuffers() throws IOException {
        try (Ranks ranks = new Ranks(tcp, PATIENT, 64)) {
            ranks.pass(0, 1, 8);

            assertThat(63 * 2 * ranks.get(0).endpoint(1).memory().byteSize()).isLessThan(9 << 20);
        }
    }

    @Test
    void isNotFlushedWhileTheSocketIsFullAndStillSendsThatOnClose() throws Exception {
        try (Ranks ranks = new Ranks(tcp, PATIENT, 2)) {
            Rank sender = ranks.get(0);
            Rank receiver = ranks.get(1);
            ranks.pass(0, 1, 8);
            while (sender.offer(1, 100_000)) {
                assertThat(sender.sent[1]).isLessThan(10_000);
            }
            assertThat(sender.endpoint(1).flushed()).isFalse();

            Thread closing = Thread.ofPlatform().daemon().start(sender::close);
            receiver.await(() -> receiver.losses.containsKey(0));
            closing.join();

            assertThat(receiver.received[0]).isEqualTo(sender.sent[1]);
            assertThat(receiver.losses.get(0)).contains("said goodbye");
        }
    }

    @Test
    void closeGivesUpOnAPeerThatIsAwayWhichLaterGetsTheFramesAllTheSame() throws IOException {
        try (Ranks ranks = new Ranks(tcp, PATIENT.with(TcpComponent.LINGER, Duration.ofMillis(50)), 2)) {
            Rank away = ranks.get(1);
            ranks.pass(0, 1, 8);
            ranks.get(0).send(1, 5000);
            ranks.get(0).send(1, 5000);

            ranks.get(0).close();
            for (int i = 0; i < 10; i++) {
                away.offer(0, 8);
            }
            away.await(() -> away.losses.containsKey(0));

            assertThat(away.received[0]).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @CsvSource({"end, ended without a goodbye", "reset, broke: Connection reset", "oversize, a frame of 1073741824"})
    void aLossFollowsTheLastFrameAndSaysWhatHappened(String fate, String reason) throws IOException {
        try (Ranks ranks = new Ranks(tcp, PATIENT, 2);
                ScriptedPeer peer = ScriptedPeer.calling(ranks.get(0)).join()) {
            peer.write(header(0, 0));
            peer.write(header(0, 1));
            ranks.get(0).await(() -> ranks.get(0).received[1] == 1);
            switch (fate) {
                case "end" -> peer.close();
                case "oversize" -> peer.write(header(1 << 30, 2));
                default -> peer.reset();
            }

            ranks.get(0).await(() -> ranks.get(0).losses.containsKey(1));

            assertThat(ranks.get(0).received[1]).isEqualTo(2);
            assertThat(ranks.get(0).losses.get(1)).contains(reason);
            assertThat(ranks.get(0).offer(1, 8)).isFalse();
        }
    }

    private static byte[] header(long length, long number) {
        return ByteBuffer.allocate(32)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length)
                .putLong(number)
                .putLong(-length)
                .putLong(Long.MIN_VALUE + 1)
                .array();
    }

    @Test
    void aRefusedConnectionNamesTheAddress() throws IOException {
        try (Ranks ranks = new Ranks(tcp, PATIENT, 2)) {
            int port = addressOf(ranks.get(1)).sockets().getFirst().getPort();
            ranks.get(1).close();

            ranks.get(0)
                    .await(() -> ranks.get(0).offer(1, 8) || ranks.get(0).losses.containsKey(1));

            assertThat(ranks.get(0).losses.get(1)).contains("127.0.0.1 port " + port, "refused");
        }
    }
}
