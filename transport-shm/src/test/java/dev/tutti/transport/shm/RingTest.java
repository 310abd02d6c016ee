package dev.tutti.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest implements Receiver {
    private static final int CAPACITY = 4096;

    private final MemorySegment memory = Arena.ofAuto().allocate(Ring.footprint(CAPACITY), 64);
    private final Words words = new Words(memory);
    private final Ring.Writer writer = new Ring.Writer(CAPACITY);
    private final Ring.Reader reader = new Ring.Reader(memory, CAPACITY);
    private final CacheLineHandBack handBack = new CacheLineHandBack("always");
    private final Queue<byte[]> model = new ArrayDeque<>();

    @ParameterizedTest
    @ValueSource(ints = {0, Integer.MAX_VALUE - 8191, -8192})
    void behavesAsAQueueWhileItsCountsOverflow(int start) throws ProtocolException {
        startAt(start);
        Random random = new Random(start);
        for (int step = 0; step < 100_000; step++) {
            assertThat(reader.hasFrame()).isEqualTo(!model.isEmpty());
            if (random.nextInt(100) < (step / 500 % 2 == 0 ? 70 : 30)) {
                byte[] payload = new byte[random.nextInt(step / 1000 % 2 == 0 ? 40 : 1025)];
                random.nextBytes(payload);
                assertThat(offer(payload) || model.size() >= 2).isTrue();
            } else if (!model.isEmpty()) {
                reader.deliver(0, this, handBack);
            }
        }
        assertThat(reader.frames - start).isGreaterThan(8192);
    }

    /** Leaves the ring as if that many frames and bytes had passed. */
    private void startAt(int count) {
        memory.set(JAVA_LONG, 0, (long) count << 32 | Integer.toUnsignedLong(count));
        writer.frames = Integer.MAX_VALUE;
        writer.claim(words, 0);
        writer.frames = count;
        writer.bytes = count;
        reader.frames = count;
        reader.bytes = count;
    }

    @Test
    void aShortFrameLiesInOneCacheLine() {
        MemorySegment before = MemorySegment.ofArray(memory.toArray(JAVA_BYTE));
        memory.asSlice(writer.claim(words, 32), 32).fill((byte) -1);
        writer.commit(words, -1, -1, -1);

        long line = memory.mismatch(before);
        assertThat(line % 64).isZero();
        assertThat(memory.asSlice(line + 64).mismatch(before.asSlice(line + 64)))
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1025, Integer.MAX_VALUE, Integer.MIN_VALUE})
    void aLengthOutOfRangeIsRefused(int length) {
        memory.set(JAVA_LONG, reader.nextSlot(), 1L << 32 | Integer.toUnsignedLong(length));

        assertThat(reader.hasFrame()).isTrue();
        assertThatThrownBy(() -> reader.deliver(0, this, handBack))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining(length + " bytes");
    }

    private boolean offer(byte[] payload) {
        long offset = writer.claim(words, payload.length);
        if (offset != Endpoint.FULL) {
            MemorySegment.copy(payload, 0, memory, JAVA_BYTE, offset, payload.length);
            writer.commit(words, 0, 0, 0);
            model.add(payload);
        }
        return offset != Endpoint.FULL;
    }

    @Override
    public void deliver(int peer, long word0, long word1, long word2, MemorySegment from, long offset, int length) {
        assertThat(from.asSlice(offset, length).toArray(JAVA_BYTE)).isEqualTo(model.remove());
    }

    @Override
    public void lost(int peer, String reason) {
        throw new AssertionError(reason);
    }
}
