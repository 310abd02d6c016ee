package dev.tutti.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.Receiver;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final int MAX = 1027;

    @Test
    void aStreamCutAnywhereGivesItsFramesUpToTheFirstBadLength() throws IOException {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            ByteBuffer stream = ByteBuffer.allocate(30_000).order(ByteOrder.LITTLE_ENDIAN);
            List<String> expected = new ArrayList<>();
            for (int frames = random.nextInt(20); frames > 0; frames--) {
                byte[] payload = new byte[random.nextBoolean() ? MAX - random.nextInt(9) : random.nextInt(100)];
                random.nextBytes(payload);
                long word = random.nextLong();
                stream.putLong(payload.length).putLong(word).putLong(1).putLong(2);
                stream.put(payload).put(new byte[-payload.length & 7]);
                expected.add(word + " 1 2 " + Arrays.hashCode(payload));
            }
            long[] endings = {-1, -2, MAX + 1, 1L << 32, Integer.MAX_VALUE, Long.MIN_VALUE, random.nextLong()};
            long ending = endings[seed % endings.length];
            stream.putLong(ending).put(new byte[24]);
            expected.add(ending == -1 ? "goodbye" : "a frame of " + ending + " bytes, where at most 1027 fit");

            assertThat(decode(new Trickle(stream.flip(), random)))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }

    private static List<String> decode(ReadableByteChannel socket) throws IOException {
        Log log = new Log(new ArrayList<>());
        try (Arena arena = Arena.ofConfined()) {
            Frames.Incoming in = new Frames.Incoming(arena, MAX);
            do {
                while (!in.isReady()) {
                    assertThat(in.readFrom(socket)).isPositive();
                }
            } while (in.deliver(0, log));
            log.lost(0, "goodbye");
        } catch (ProtocolException e) {
            log.lost(0, e.getMessage());
        }
        return log.lines();
    }

    private record Log(List<String> lines) implements Receiver {
        @Override
        public void deliver(int peer, long word0, long word1, long word2, MemorySegment memory, long at, int length) {
            byte[] payload = memory.asSlice(at, length).toArray(JAVA_BYTE);
            lines.add(word0 + " " + word1 + " " + word2 + " " + Arrays.hashCode(payload));
        }

        @Override
        public void lost(int peer, String reason) {
            lines.add(reason);
        }
    }

    private record Trickle(ByteBuffer stream, Random random) implements ReadableByteChannel {
        @Override
        public int read(ByteBuffer target) {
            int room = Math.min(target.remaining(), stream.remaining());
            int length = Math.min(room, 1 + random.nextInt(random.nextBoolean() ? 40 : 2000));
            target.put(stream.slice(stream.position(), length));
            stream.position(stream.position() + length);
            return length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
