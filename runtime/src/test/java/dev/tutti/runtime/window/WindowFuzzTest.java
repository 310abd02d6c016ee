package dev.tutti.runtime.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.LoneRank;
import dev.tutti.runtime.progress.ProgressEngine;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Rank 1 sends a window's frames that are nearly right, to memory in the middle of rank 0's array. */
class WindowFuzzTest {
    private static final int WINDOW = 96;
    private static final int MARGIN = 64;
    private static final int PAYLOAD = 512;
    private static final long[] EDGES = {-1, 0, WINDOW, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32, 1L << 62};

    private final MemorySegment payload = Arena.ofAuto().allocate(PAYLOAD, 8);
    private int applied;
    private int refused;

    @Test
    void aFrameStaysInTheWindowOrElseChangesNothingAndFailsItWithTheSendersRank() throws IOException {
        try (Selector selector = Selector.open()) {
            for (long seed = 0; seed < 2_000; seed++) {
                try {
                    new Trial(selector, new Random(seed * 0x9E3779B97F4A7C15L)).run();
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("seed " + seed, e);
                }
            }
        }
        assertThat(applied).as("frames that changed the window").isGreaterThan(500);
        assertThat(refused).as("frames that were refused").isGreaterThan(500);
    }

    private final class Trial {
        private final byte[] array = new byte[WINDOW + 2 * MARGIN];
        private final Random random;
        private final ProgressEngine engine;
        private final WindowState state;
        private final FrameDispatcher dispatcher;

        Trial(Selector selector, Random random) {
            this.random = random;
            LoneRank lone = LoneRank.of(selector, 2, _ -> {});
            engine = lone.engine();
            state = new WindowState(engine, lone.matching().openPort(), 0, 2);
            SendRetries retries = new SendRetries(state);
            ExposedMemory exposed = new ExposedMemory(null);
            AddressRange range = exposed.expose(Data.of(array, MARGIN, WINDOW), 0);
            Target[] targets = new Target[2];
            Arrays.setAll(targets, rank -> new Target(state, retries, rank, 1, range, null, null));
            dispatcher = new FrameDispatcher(
                    state,
                    targets,
                    new RequestServer(state, retries, exposed, null, 2),
                    new LockQueue(state, new LockWord(Arena.ofAuto().allocate(ValueLayout.JAVA_LONG))),
                    new WindowBarrier(state, 2),
                    new AttachmentDirectory(state, exposed));
        }

        void run() {
            for (int step = 0; step < 20 && !state.hasEnded(); step++) {
                byte[] before = array.clone();
                int kind = random.nextInt(5) == 0 ? random.nextInt(RmaProtocol.FAILED + 2) : 1 + random.nextInt(4);
                deliverNearlyRight(kind);
                engine.progress();
                if (state.hasEnded() && kind != RmaProtocol.FAILED) {
                    refused++;
                    assertThat(array).isEqualTo(before);
                    assertThatThrownBy(state::checkNotFailed)
                            .isInstanceOf(TuttiException.class)
                            .hasMessageContaining("could not take a message from rank 1");
                } else if (!Arrays.equals(array, before)) {
                    applied++;
                }
            }
            assertThat(Arrays.copyOf(array, MARGIN)).containsOnly(0);
            assertThat(Arrays.copyOfRange(array, MARGIN + WINDOW, array.length)).containsOnly(0);
        }

        private void deliverNearlyRight(int kind) {
            byte[] noise = new byte[PAYLOAD];
            random.nextBytes(noise);
            payload.copyFrom(MemorySegment.ofArray(noise));
            int stripes = 1 + random.nextInt(2);
            int bytes = 0;
            for (int stripe = 0; stripe < stripes; stripe++) {
                int length = 8 * (1 + random.nextInt(2));
                int count = 1 + random.nextInt(2);
                long[] words = {8 + random.nextInt(WINDOW - 24), length, count, random.nextInt(33) - 16};
                for (int word = 0; word < words.length; word++) {
                    payload.setAtIndex(ValueLayout.JAVA_LONG, 4L * stripe + word, mostly(words[word]));
                }
                bytes += length * count;
            }
            int update = random.nextInt(6) | random.nextInt(8) << 8 | (random.nextInt(20) == 0 ? 1 << 16 : 0);
            int length = stripes * Stripes.BYTES_EACH + (kind == RmaProtocol.GET ? 0 : bytes);
            dispatcher.receive(
                    1, kind, (int) mostly(update), mostly(stripes), payload, 0, Math.floorMod(mostly(length), PAYLOAD));
        }

        private long mostly(long right) {
            return switch (random.nextInt(80)) {
                case 0 -> random.nextLong();
                case 1 -> EDGES[random.nextInt(EDGES.length)];
                case 2 -> right + random.nextInt(17) - 8;
                default -> right;
            };
        }
    }
}
