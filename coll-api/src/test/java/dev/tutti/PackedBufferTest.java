package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The quick way through NIO buffers must do just what the way through a segment does. */
class PackedBufferTest {
    private static final int MOST = 3_000;
    private static final List<IntFunction<Data>> KINDS = List.of(
            count -> Data.of(new byte[count]),
            count -> Data.of(new char[count]),
            count -> Data.of(new short[count]),
            count -> Data.of(new int[count + 3], 3, count),
            count -> Data.of(new long[count]),
            count -> Data.of(new float[count + 1], 1, count),
            count -> Data.of(new double[count]),
            count -> Data.of(new long[2 * count]).as(count, Datatype.resized(Datatype.LONG, 0, 16)),
            count -> Data.of(ByteBuffer.allocateDirect(4 * count).asIntBuffer()));

    private final Random random = new Random(1);
    private final MemorySegment memory = Arena.ofAuto().allocate(8 * MOST + 64, 8);
    private final PackedBuffer buffer = PackedBuffer.of(memory);

    @Test
    void copiesAnyRangeToAndFromAnyPlace() {
        for (int trial = 0; trial < 2_000; trial++) {
            Data data = filled(KINDS.get(trial % KINDS.size()).apply(1 + random.nextInt(40)));
            int grain = random.nextBoolean() ? 1 : (int) data.type().size();
            int offset = random.nextInt((int) data.bytes()) / grain * grain;
            int length = random.nextInt((int) data.bytes() - offset + 1) / grain * grain;
            int at = random.nextInt(8) * grain;

            buffer.put(at, data, offset, length);
            assertThat(memory.asSlice(at, length).toArray(JAVA_BYTE))
                    .isEqualTo(MemorySegment.ofArray(bytes(data))
                            .asSlice(offset, length)
                            .toArray(JAVA_BYTE));

            byte[] expected = bytes(data);
            filled(Data.of(memory.asSlice(at, length)));
            MemorySegment.copy(memory, JAVA_BYTE, at, expected, offset, length);
            buffer.get(at, data, offset, length);
            assertThat(bytes(data)).isEqualTo(expected);
        }
    }

    @Test
    void reducesAsTheOpDoes() {
        for (int trial = 0; trial < 600; trial++) {
            IntFunction<Data> kind = KINDS.get(trial % KINDS.size());
            int count = random.nextBoolean() ? 1 + random.nextInt(3) : 1 + random.nextInt(MOST);
            Data own = filled(kind.apply(count));
            Data target = random.nextBoolean() ? own : kind.apply(count);
            Data expected = kind.apply(count);
            Datatype type = own.type();
            Op op = type == Datatype.INT ? Op.ofInts((left, right) -> 3 * left - right) : Op.MAX;
            boolean onLeft = random.nextBoolean();
            int at = random.nextInt(4) == 0 ? random.nextInt(16) : 8;
            filled(Data.of(memory));

            op.apply(type, memory, at, onLeft, own, 0, expected, 0, own.bytes());
            buffer.reduce(at, op, type, onLeft, own, 0, target, 0, (int) own.bytes());

            assertThat(bytes(target)).as("%s, trial %d", own, trial).isEqualTo(bytes(expected));
        }
    }

    @Test
    void aRangeOutsideEitherSideIsRefused() {
        Data longs = Data.of(new long[4], 1, 2);
        assertThatThrownBy(() -> buffer.get(0, longs, 8, 16)).isInstanceOf(BadArgumentException.class);
        assertThatThrownBy(() -> buffer.put(memory.byteSize() - 8, longs, 0, 16))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> buffer.put(1L << 32, longs, 0, 16)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    /** No byte is large enough to make a NaN, whose bits a loop need not keep. */
    private Data filled(Data data) {
        byte[] noise = new byte[(int) data.bytes()];
        for (int i = 0; i < noise.length; i++) {
            noise[i] = (byte) random.nextInt(100);
        }
        data.unpack(MemorySegment.ofArray(noise));
        return data;
    }

    private static byte[] bytes(Data data) {
        byte[] packed = new byte[(int) data.bytes()];
        data.pack(MemorySegment.ofArray(packed));
        return packed;
    }
}
