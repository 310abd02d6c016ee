package dev.tutti.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.RemoteMemory;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.verbs.ibv.FakeFabric;
import dev.tutti.transport.verbs.ibv.FakeFabric.Card;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The transport alone, on cards that differ from Soft-RoCE. */
class CardFaultsTest {
    private final FakeFabric fabric = new FakeFabric();
    private final FakeVerbs verbs = new FakeVerbs(fabric);

    private record OnFailure(Runnable action) implements Rdma.Completion {
        @Override
        public void completed(long fetched) {}

        @Override
        public void failed(int peer, String status) {
            action.run();
        }
    }

    @AfterEach
    void theRulesOfVerbsWereKept() {
        assertThat(fabric.mistakes()).isEmpty();
    }

    private Ranks pair() throws IOException {
        return new Ranks(verbs, Settings.DEFAULTS, 2);
    }

    private Adapter open(Settings settings) throws IOException {
        return Adapter.open(fabric.library(0), settings, InetAddress.getLoopbackAddress(), 2);
    }

    private void assertFramesPassBothWays() throws IOException {
        try (Ranks ranks = pair()) {
            ranks.pass(0, 1, 8);
            ranks.pass(1, 0, 8);
            assertThat(ranks.get(0).received).containsExactly(0, 1);
            assertThat(ranks.get(1).received).containsExactly(1, 0);
        }
    }

    private static List<Card> inPartitions(Integer... keys) {
        return List.of(new Card("mlx5_0", 32, true, false, List.of(keys)));
    }

    @Test
    void aPortThatNeedsAGlobalHeaderGetsItFromBothEnds() throws IOException {
        fabric.install(rank -> List.of(new Card("mlx5_0", 32, true, rank == 0, List.of(0xffff))));

        assertFramesPassBothWays();
    }

    @Test
    void ranksFindTheirPartitionWhereverItIsInTheTable() throws IOException {
        fabric.install(rank -> rank == 0 ? inPartitions(0x7fff, 0, 0x8012, 0x8011) : inPartitions(0, 0x8011, 0x8012));

        assertFramesPassBothWays();
    }

    @Test
    void aPartitionThatIsAskedForIsUsedOrMissed() throws IOException {
        fabric.install(_ -> inPartitions(0xffff, 0x0011, 0x8011));

        try (Adapter adapter = open(Settings.DEFAULTS.with(VerbsComponent.PKEY, 0x11))) {
            assertThat(adapter.device.partition().index()).isEqualTo(2);
        }
        assertThatIOException()
                .isThrownBy(() -> open(Settings.DEFAULTS.with(VerbsComponent.PKEY, 0x8012)))
                .withMessage("mlx5_0 port 1: it is not in the partition 0x8012, but in [0xffff, 0x0011, 0x8011]");
    }

    @Test
    void twoLimitedMembersDoNotReachEachOther() throws IOException {
        fabric.install(rank -> inPartitions(rank == 0 ? 0xffff : 0x7fff));

        try (Rank full = new Rank(verbs, Settings.DEFAULTS, 0, 3, Ranks.SECRET);
                Rank limited = new Rank(verbs, Settings.DEFAULTS, 1, 3, Ranks.SECRET);
                Rank other = new Rank(verbs, Settings.DEFAULTS, 2, 3, Ranks.SECRET)) {
            assertThat(limited.transport.reaches(0, full.transport.address())).isTrue();
            assertThat(limited.transport.reaches(2, other.transport.address())).isFalse();
        }
    }

    @Test
    void theFastestCardThatWorksIsUsed() throws IOException {
        fabric.install(_ -> List.of(
                new Card("qdr", 4, true, false, List.of(0xffff)),
                new Card("ndr_without_datagrams", 128, false, false, List.of(0xffff)),
                new Card("edr", 32, true, false, List.of(0xffff)),
                new Card("hdr_without_partition", 64, true, false, List.of(0x8000))));

        try (Adapter adapter = open(Settings.DEFAULTS)) {
            assertThat(adapter.device.port()).hasToString("edr port 1 GID 0 (InfiniBand, 100 Gbit/s, MTU 4096)");
        }
    }

    @Test
    void aQueuePairThatEndsInTheMiddleOfAMessageGivesItsBufferBack() throws IOException {
        try (Ranks ranks = pair()) {
            ranks.pass(0, 1, 8);
            int buffers = VerbsComponent.BUFFERS.defaultValue();
            fabric.stall(0, true);
            ranks.get(0).send(1, 20_000);
            assertThat(fabric.postedReceives(1)).isEqualTo(buffers - 1);

            ranks.get(1).endpoint(0).abandon();
            ranks.pollUntil(() -> fabric.reliableQueuePairs(0) + fabric.reliableQueuePairs(1) == 0);

            assertThat(fabric.postedReceives(1)).isEqualTo(buffers);
            assertThat(ranks.get(0).losses).containsOnlyKeys(1);
        }
    }

    @Test
    void aReadFailsOnlyWhenItCanLandNoMore() throws IOException {
        try (Ranks ranks = pair()) {
            Rdma reader = ranks.get(0).transport.service(Rdma.class).orElseThrow();
            Rdma peer = ranks.get(1).transport.service(Rdma.class).orElseThrow();
            Rdma.Registration source = peer.allocate(4);
            Rdma.Registration target = reader.allocate(4);
            List<String> failures = new ArrayList<>();
            fabric.stall(0, true);
            reader.read(1, source.key(), 0, target, 0, 4, new OnFailure(() -> {
                failures.add("read");
                target.memory().fill((byte) 7);
            }));
            ranks.pollUntil(fabric::hasUnfinishedRequests);

            // A key that is not valid ends the connection at the peer, and then at the reader.
            peer.write(0, source, 0, new Rdma.Key(0, 4, 0), 0, 4, new OnFailure(() -> failures.add("write")));
            ranks.pollUntil(() -> fabric.reliableQueuePairs(0) == 0);

            assertThat(failures).containsExactly("write", "read");
            assertThat(target.memory().toArray(JAVA_BYTE)).containsOnly(7);
        }
    }

    @Test
    void theTargetOfALongMessageCannotBeFreedWhileItIsRead() throws Exception {
        MemorySegment message = Arena.ofAuto().allocate(10_000).fill((byte) 3);
        try (Ranks ranks = pair();
                Arena arena = Arena.ofShared()) {
            MemorySegment target = arena.allocate(10_000);
            RemoteMemory sender = ranks.get(0).endpoint(1).remoteMemory().orElseThrow();
            RemoteMemory receiver = ranks.get(1).endpoint(0).remoteMemory().orElseThrow();
            ranks.pollUntil(() -> sender.expose(message) != RemoteMemory.NOT_EXPOSED);
            long key = sender.expose(message);
            fabric.stall(1, true);

            CompletableFuture<Boolean> read = CompletableFuture.supplyAsync(
                    () -> receiver.read(message.address(), key, target),
                    Thread.ofPlatform().daemon()::start);
            while (!fabric.hasUnfinishedRequests() && !read.isDone()) {
                Thread.sleep(1);
            }
            assertThatIllegalStateException().isThrownBy(arena::close);
            fabric.stall(1, false);

            assertThat(read.get()).isTrue();
            assertThat(target.mismatch(message)).isEqualTo(-1);
        }
    }

    @Test
    void aRefusedQueuePairIsAskedForAgainAtEitherEnd() throws IOException {
        try (Ranks ranks = pair()) {
            fabric.limitQueuePairs(0, 0);
            fabric.limitQueuePairs(1, 0);
            for (int rank = 0; rank < 2; rank++) {
                int before = fabric.refusals();
                ranks.pollUntil(() -> !ranks.get(0).offer(1, 8) && fabric.refusals() > before);
                fabric.limitQueuePairs(rank, 1);
            }

            ranks.pass(0, 1, 8);

            assertThat(ranks.get(0).losses).isEmpty();
            assertThat(ranks.get(1).losses).isEmpty();
        }
    }
}
