package dev.tutti.runtime.messaging;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.ProgressEngine;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Rank 1 sends frames that are nearly right, while rank 0 sends and receives, and rank 2 keeps to the protocol. */
class FrameFuzzTest {
    private static final int PAYLOAD = Sink.PAYLOAD;
    private static final int MARGIN = 8;
    private static final long[] EDGES = {
        -1, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE, 1L << 32, Frame.MAX_EAGER
    };

    private final MemorySegment payload = Arena.ofAuto().allocate(PAYLOAD, 8);

    @Test
    void noFrameThrowsWritesOutsideABufferLeavesAWaitOrHarmsAnotherPeer() throws IOException {
        int completed = 0;
        int refused = 0;
        try (Selector selector = Selector.open()) {
            for (long seed = 0; seed < 5_000; seed++) {
                Trial trial = new Trial(selector, new Random(seed * 0x9E3779B97F4A7C15L));
                try {
                    trial.run();
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("seed " + seed, e);
                }
                completed += (int) trial.operations.stream()
                        .filter(done -> done.failure() == null)
                        .count();
                refused += trial.accused.size();
            }
        }
        assertThat(completed).as("transfers that the frames completed").isGreaterThan(1_000);
        assertThat(refused).as("peers given up for a malformed frame").isGreaterThan(1_000);
    }

    private final class Trial {
        final List<AsyncOperation<?>> operations = new ArrayList<>();
        final List<Integer> accused = new ArrayList<>();
        private final List<byte[]> buffers = new ArrayList<>();
        private final Random random;
        private final ProgressEngine engine;
        private final MessageLayer messages;
        private final MatchingContext matching;

        Trial(Selector selector, Random random) {
            this.random = random;
            LoneRank rank = LoneRank.of(selector, 3, accused::add);
            engine = rank.engine();
            messages = rank.messages();
            matching = rank.matching();
        }

        void run() {
            for (int step = 0; step < 60; step++) {
                switch (random.nextInt(6)) {
                    case 0 ->
                        operations.add(receive(
                                random.nextBoolean() ? 1 : Communicator.ANY_SOURCE,
                                random.nextInt(2),
                                random.nextInt(40)));
                    case 1 -> send();
                    default -> deliverNearlyRight();
                }
                messages.poll();
                engine.progress();
                messages.checkStrayMessages();
            }
            payload.fill((byte) 7);
            messages.deliver(1, 0, Frame.word1(0), 0, payload, 0, 0);
            assertThat(accused).containsExactly(1);
            assertThat(operations).allMatch(AsyncOperation::ready);

            AsyncOperation<?> honest = receive(2, 0, 3);
            messages.deliver(2, 0, Frame.word1(Frame.EAGER, 3, 0), 0, payload, 0, 3);
            assertThat(honest.ready() && honest.failure() == null).isTrue();
            assertThat(Arrays.copyOfRange(buffers.getLast(), MARGIN, MARGIN + 3))
                    .containsOnly(7);
            for (byte[] buffer : buffers) {
                assertThat(Arrays.copyOf(buffer, MARGIN)).containsOnly(0);
                assertThat(Arrays.copyOfRange(buffer, buffer.length - MARGIN, buffer.length))
                        .containsOnly(0);
            }
            matching.close();
        }

        private Receive receive(int peer, int tag, int room) {
            buffers.add(new byte[room + 2 * MARGIN]);
            Receive receive = new Bounded(engine, Data.of(buffers.getLast(), MARGIN, room));
            matching.receive(receive, peer, 0, tag);
            return receive;
        }

        private void send() {
            Send send = new Send(engine);
            int length = random.nextInt(3 * PAYLOAD);
            send.setBuffer(Data.of(new byte[length]), 0, length, 0);
            matching.send(send, 1, random.nextInt(2), 0, true);
            operations.add(send);
        }

        private void deliverNearlyRight() {
            int type = (int) mostly(1 + random.nextInt(Frame.DEFER));
            int length = random.nextInt(3) * 8;
            int bytes = switch (type) {
                case Frame.RTS -> Frame.RTS_BYTES;
                case Frame.FRAGMENT -> 0;
                default -> random.nextInt(8) == 0 ? length / 2 : length;
            };
            for (int at = 0; at < PAYLOAD / 8; at++) {
                payload.set(JAVA_BYTE, at, (byte) (1 + random.nextInt(255)));
            }
            if (type == Frame.RTS) {
                payload.set(JAVA_LONG, 0, mostly(length));
                payload.set(JAVA_LONG, 8, mostly(random.nextInt(3)));
            }
            messages.deliver(
                    1,
                    mostly(random.nextBoolean() ? 0 : random.nextInt(4)),
                    Frame.word1(type, mostly(length) & Frame.MAX_EAGER, (int) mostly(random.nextInt(2))),
                    mostly(length),
                    payload,
                    0,
                    Math.floorMod(mostly(bytes), PAYLOAD + 1));
        }

        private long mostly(long right) {
            return switch (random.nextInt(40)) {
                case 0 -> random.nextLong();
                case 1 -> EDGES[random.nextInt(EDGES.length)];
                default -> right;
            };
        }
    }

    private static final class Bounded extends Receive {
        Bounded(ProgressEngine engine, Data target) {
            super(engine);
            setBuffer(target, 0, false);
        }

        @Override
        protected TuttiException checkEnvelope(long messageLength, long signature) {
            return messageLength > data.bytes() ? new TuttiException("too long") : null;
        }

        @Override
        public String describe() {
            return "a message";
        }
    }
}
