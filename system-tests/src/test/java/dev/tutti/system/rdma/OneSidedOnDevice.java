package dev.tutti.system.rdma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.Rdma.Registration;
import dev.tutti.transport.RemoteMemory;
import dev.tutti.transport.Secret;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OneSidedOnDevice {
    private final Outcomes outcomes = new Outcomes();
    private Ranks ranks;
    private Rdma origin;
    private Rdma target;

    private static final class Outcomes implements Rdma.Completion {
        final List<Long> fetched = new ArrayList<>();
        final List<String> failures = new ArrayList<>();

        @Override
        public void completed(long value) {
            fetched.add(value);
        }

        @Override
        public void failed(int peer, String status) {
            failures.add(peer + ": " + status);
        }
    }

    @BeforeEach
    void open() throws IOException {
        ranks = new Ranks(Verbs.COMPONENT, Settings.DEFAULTS, 2);
        origin = ranks.get(0).transport.service(Rdma.class).orElseThrow();
        target = ranks.get(1).transport.service(Rdma.class).orElseThrow();
    }

    @AfterEach
    void close() {
        ranks.close();
    }

    private void awaitOutcomes(int count) {
        ranks.pollUntil(() -> outcomes.fetched.size() + outcomes.failures.size() >= count);
    }

    private static MemorySegment noise(MemorySegment memory) {
        byte[] bytes = new byte[65521];
        new Random(1).nextBytes(bytes);
        for (long at = 0; at < memory.byteSize(); at += bytes.length) {
            MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, at, (int) Math.min(bytes.length, memory.byteSize() - at));
        }
        return memory;
    }

    @Test
    void aTransferLongerThanTheDeviceTakesIsCutAndStaysInItsRange() throws IOException {
        long length = origin.maxSignalledWrite() + 1001;
        Registration source = origin.allocate(length);
        Registration remote = target.allocate(length + 16);
        Registration back = origin.allocate(length);
        noise(source.memory());

        origin.write(1, source, 0, remote.key(), 8, length, outcomes);
        origin.read(1, remote.key(), 8, back, 0, length, outcomes);
        awaitOutcomes(2);

        assertThat(outcomes.failures).isEmpty();
        assertThat(remote.memory().asSlice(8, length).mismatch(source.memory())).isEqualTo(-1);
        assertThat(back.memory().mismatch(source.memory())).isEqualTo(-1);
        assertThat(remote.memory().get(JAVA_LONG, 0)).isZero();
        assertThat(remote.memory().asSlice(length + 8).toArray(JAVA_BYTE)).containsOnly(0);
        assertThat(origin.counters()).isEqualTo(new Rdma.Counters(length, length, 0));
    }

    @Test
    void aSignalWakesItsTargetOnceTheBytesAreInPlace() throws IOException {
        Registration source = origin.allocate(5000);
        Registration remote = target.allocate(5000);
        noise(source.memory());
        List<String> heard = new ArrayList<>();
        remote.listen((peer, value, length) -> heard.add(
                peer + " " + value + " " + length + " " + remote.memory().mismatch(source.memory())));

        ranks.run(rank -> {
            if (rank.number == 0) {
                origin.writeAndSignal(1, source, 0, remote.key(), 0, 5000, 255, outcomes);
                origin.writeAndSignal(1, source, 0, remote.key(), 0, 0, 7, outcomes);
                rank.await(() -> outcomes.fetched.size() == 2);
            } else {
                rank.await(() -> heard.size() == 2);
            }
        });

        assertThat(heard).containsExactly("0 255 5000 -1", "0 7 0 -1");
    }

    @Test
    void additionsFromAPeerAndFromTheOwnerEachFetchADifferentValue() throws IOException {
        Registration word = target.allocate(8);
        for (int i = 0; i < 150; i++) {
            origin.fetchAdd(1, word.key(), 0, 1, outcomes);
            target.fetchAdd(1, word.key(), 0, 1, outcomes);
        }
        awaitOutcomes(300);

        assertThat(outcomes.fetched)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 300).boxed().toList());
        assertThat(word.memory().get(JAVA_LONG, 0)).isEqualTo(300);
    }

    @Test
    void compareSwapReplacesOnlyTheExpectedValueAndNeedsNoPollOfTheTarget() throws IOException {
        Registration word = target.allocate(16);
        origin.compareSwap(1, word.key(), 8, 0, -5, outcomes);
        awaitOutcomes(1);

        origin.compareSwap(1, word.key(), 8, 0, 9, outcomes);
        ranks.get(0).await(() -> outcomes.fetched.size() == 2);

        assertThat(outcomes.fetched).containsExactly(0L, -5L);
        assertThat(word.memory().toArray(JAVA_LONG)).containsExactly(0, -5);
    }

    @Test
    void aFailureGivesRankAndStatusAndSparesFramesAndLaterOperations() throws IOException {
        Registration source = origin.allocate(8);
        Registration closed = target.allocate(8);
        Registration open = target.allocate(8);
        Rdma.Key stale = closed.key();
        closed.close();
        ranks.pass(0, 1, 8);

        origin.write(1, source, 0, stale, 0, 8, outcomes);
        awaitOutcomes(1);
        origin.write(1, source, 0, open.key(), 0, 8, outcomes);
        awaitOutcomes(2);
        target.read(0, source.key(), 0, open, 0, 8, outcomes);
        awaitOutcomes(3);
        ranks.pass(0, 1, 8);

        assertThat(outcomes.failures).containsExactly("1: remote access error, status 10");
        assertThat(ranks.get(0).losses).isEmpty();
    }

    @Test
    void aRegistrationEndsWithItsArena() throws IOException {
        Registration source = origin.allocate(8);
        Registration borrowed;
        try (Arena arena = Arena.ofShared()) {
            borrowed = target.register(arena.allocate(8));
            target.write(0, borrowed, 0, source.key(), 0, 8, outcomes);
        }
        awaitOutcomes(1);

        origin.write(1, source, 0, borrowed.key(), 0, 8, outcomes);
        awaitOutcomes(2);

        assertThat(outcomes.failures)
                .containsExactly("0: its local memory is no longer registered", "1: remote access error, status 10");
        assertThatThrownBy(() -> target.write(0, borrowed, 0, source.key(), 0, 8, outcomes))
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aBadRangeRankOrMemoryIsRefusedAtOnce() throws IOException {
        Registration source = origin.allocate(16);
        Rdma.Key key = target.allocate(16).key();

        assertThatThrownBy(() -> origin.write(1, source, 9, key, 0, 8, outcomes))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> origin.read(1, key, -1, source, 0, 8, outcomes))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> origin.fetchAdd(1, key, 16, 1, outcomes))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> origin.fetchAdd(1, key, 4, 1, outcomes)).hasMessageContaining("multiple of 8");
        assertThatThrownBy(() -> origin.fetchAdd(2, key, 0, 1, outcomes)).hasMessageContaining("rank 2");
        assertThatThrownBy(() -> origin.register(MemorySegment.ofArray(new byte[8])))
                .hasMessageContaining("native memory");
        assertThat(origin.allocate(0).key().length()).isZero();
    }

    @Test
    void aConcealedMessageCannotBeReadAndTheNextOneCan() {
        RemoteMemory sender = ranks.get(0).endpoint(1).remoteMemory().orElseThrow();
        RemoteMemory receiver = ranks.get(1).endpoint(0).remoteMemory().orElseThrow();
        MemorySegment message = noise(Arena.ofAuto().allocate(10_000)).asReadOnly();
        MemorySegment copy = Arena.ofAuto().allocate(10_000);

        long withdrawn = expose(sender, message);
        sender.conceal(withdrawn);
        assertThat(receiver.read(message.address(), withdrawn, copy)).isFalse();

        ranks.pollUntil(() -> {
            long key = expose(sender, message);
            boolean read = receiver.read(message.address(), key, copy);
            sender.conceal(key);
            return read;
        });
        assertThat(copy.mismatch(message)).isEqualTo(-1);
    }

    private long expose(RemoteMemory sender, MemorySegment message) {
        long[] key = new long[1];
        ranks.pollUntil(() -> {
            key[0] = sender.expose(message);
            return key[0] != RemoteMemory.NOT_EXPOSED;
        });
        return key[0];
    }

    @Test
    void aRankWithAnotherSecretGetsNoConnection() throws IOException {
        Settings brief = Verbs.settings(Map.of("connect_timeout", Duration.ofSeconds(1)));
        try (Rank stranger = new Rank(Verbs.COMPONENT, brief, 0, 2, new Secret("a guess"));
                Rank member = new Rank(Verbs.COMPONENT, brief, 1, 2, Ranks.SECRET)) {
            stranger.connect(1, member.transport.address());
            member.connect(0, stranger.transport.address());
            while (stranger.losses.isEmpty()) {
                assertThat(stranger.offer(1, 8)).isFalse();
                member.poll();
                stranger.poll();
            }

            assertThat(stranger.losses.get(1)).contains("no answer over", "connect_timeout", "^verbs");
            assertThat(member.losses).isEmpty();
        }
    }
}
