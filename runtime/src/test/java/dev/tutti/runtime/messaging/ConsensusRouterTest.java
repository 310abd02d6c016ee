package dev.tutti.runtime.messaging;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.Mutations;
import dev.tutti.runtime.membership.Consensus;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Endpoint;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real message layers in one thread, between which the test carries the frames. */
class ConsensusRouterTest {
    private record Sent(int from, int to, long word0, long word1, long word2, MemorySegment payload) {}

    private final Selector selector;
    private final MemorySegment memory = Arena.ofAuto().allocate(Sink.PAYLOAD, 8);
    private final Queue<Sent> underWay = new ArrayDeque<>();
    private final List<MessageLayer> layers = new ArrayList<>();
    private final List<MatchingContext> contexts = new ArrayList<>();
    private final List<Consensus> started = new ArrayList<>();
    private int accusations;

    ConsensusRouterTest() throws IOException {
        selector = Selector.open();
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
    }

    @Test
    void aTallyMayBeLongerThanAFrame() {
        start(130);
        deliverUnless(_ -> false);

        assertDecided(0, 130);
    }

    @Test
    void aRankThatHasClosedTheCommunicatorAnswersThoseWhomTheRootDidNotTell() {
        start(4);
        deliverUnless(frame -> frame.to() == 1 && started.getFirst().decision().isPresent());
        assertThat(started.stream().map(each -> each.decision().isPresent())).containsExactly(true, false, true, true);
        contexts.get(2).close();
        layers.get(1).failed(0, "was killed");
        layers.get(1).poll();
        deliverUnless(_ -> false);

        assertDecided(1, 4);
    }

    @Test
    void aConsensusGoesOnWhenItsCommunicatorIsClosed() {
        start(4);
        contexts.get(2).close();
        deliverUnless(_ -> false);

        assertDecided(0, 4);
    }

    @Test
    void aSpoiltFrameCostsAtMostItsSender() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            start(3);
            Sent right = underWay.remove();
            byte[] spoilt = Mutations.of(right.payload().toArray(JAVA_BYTE), random);
            underWay.add(new Sent(
                    right.from(),
                    right.to(),
                    right.word0(),
                    right.word1(),
                    right.word2(),
                    MemorySegment.ofArray(spoilt)));
            deliverUnless(_ -> false);
            assertThat(contexts.getFirst().lossOf(2)).isNull();
        }
        assertThat(accusations).isBetween(30, 290);
    }

    private void assertDecided(int firstRank, int size) {
        for (Consensus consensus : started.subList(firstRank, size)) {
            assertThat(consensus.decision().orElseThrow().numbers())
                    .isEqualTo(LongStream.range(0, size).toArray());
        }
    }

    /** Each rank's context id is its rank, and so is the number that it gives. */
    private void start(int size) {
        List.of(layers, contexts, started).forEach(List::clear);
        for (int rank = 0; rank < size; rank++) {
            int own = rank;
            ProgressEngine engine =
                    new ProgressEngine(selector, new WaitTimeout(rank, Duration.ofSeconds(60), Duration.ofDays(1)));
            MessageLayer layer = new MessageLayer(engine, rank, size, (_, _) -> accusations++, engine::shutDown);
            layer.wire(List.of(), peer -> new Carrier(own, peer));
            IntStream.range(0, rank).forEach(_ -> layer.openContext().close());
            MatchingContext matching = layer.openContext();
            matching.connect(
                    IntStream.range(0, size).toArray(),
                    LongStream.range(0, size).toArray(),
                    0);
            layers.add(layer);
            contexts.add(matching);
            started.add(layer.consensuses().start(matching, -1, rank));
        }
    }

    private void deliverUnless(Predicate<Sent> lost) {
        for (Sent frame = underWay.poll(); frame != null; frame = underWay.poll()) {
            if (!lost.test(frame)) {
                MessageLayer receiver = layers.get(frame.to());
                int length = (int) frame.payload().byteSize();
                receiver.deliver(frame.from(), frame.word0(), frame.word1(), frame.word2(), frame.payload(), 0, length);
                receiver.poll();
            }
        }
    }

    private final class Carrier implements Endpoint {
        private final int from;
        private final int to;
        private int claimed;

        Carrier(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public int maxPayload() {
            return Sink.PAYLOAD;
        }

        @Override
        public int eagerLimit() {
            return Sink.PAYLOAD;
        }

        @Override
        public long claim(int length) {
            claimed = length;
            return 0;
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public void commit(long word0, long word1, long word2) {
            underWay.add(new Sent(
                    from,
                    to,
                    word0,
                    word1,
                    word2,
                    MemorySegment.ofArray(memory.asSlice(0, claimed).toArray(JAVA_BYTE))));
        }
    }
}
