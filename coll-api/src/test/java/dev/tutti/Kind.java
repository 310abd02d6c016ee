package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** The ways in which a test can hold {@code count} elements of a predefined type. */
enum Kind {
    ARRAY,
    ARRAY_AT_AN_OFFSET,
    BYTES_AT_AN_ODD_OFFSET,
    NATIVE,
    BIG_ENDIAN_BUFFER,
    STRIDED_ARRAY,
    BACKWARDS_NATIVE,
    JOINED;

    /** Returns a view that holds these packed bytes. */
    Data holding(Datatype type, byte[] packed) {
        Data data = allocate(type, (int) (packed.length / type.size()));
        data.unpack(MemorySegment.ofArray(packed));
        return data;
    }

    Data allocate(Datatype type, int count) {
        int extent = (int) type.extent();
        return switch (this) {
            case ARRAY -> array(type, count);
            case ARRAY_AT_AN_OFFSET -> array(type, count + 3).slice(3, count);
            case BYTES_AT_AN_ODD_OFFSET ->
                Data.of(new byte[count * extent + 1], 1, 0).as(count, type);
            case NATIVE -> Data.of(Arena.ofAuto().allocate((long) count * extent), type);
            case BIG_ENDIAN_BUFFER -> bigEndian(type, count);
            case STRIDED_ARRAY -> array(type, 2 * count).as(1, Datatype.vector(count, 1, 2, type));
            case BACKWARDS_NATIVE ->
                NATIVE.allocate(type, count + 1).slice(count, 0).as(count, Datatype.resized(type, 0, -extent));
            case JOINED ->
                Blocks.of(array(type, count / 3), Data.empty(), NATIVE.allocate(type, count - count / 3))
                        .packed();
        };
    }

    static byte[] packed(Data data) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment packed = arena.allocate(data.bytes());
            data.pack(packed);
            return packed.toArray(JAVA_BYTE);
        }
    }

    static byte[] randomBytes(Datatype type, int count, Random random) {
        byte[] bytes = new byte[(int) type.size() * count];
        random.nextBytes(bytes);
        for (int i = 0; type == Datatype.BOOLEAN && i < count; i++) {
            bytes[i] &= 1;
        }
        return bytes;
    }

    private static Data array(Datatype type, int count) {
        return switch (type.toString()) {
            case "BOOLEAN" -> Data.of(new boolean[count]);
            case "CHAR" -> Data.of(new char[count]);
            case "SHORT" -> Data.of(new short[count]);
            case "INT" -> Data.of(new int[count]);
            case "LONG" -> Data.of(new long[count]);
            case "FLOAT" -> Data.of(new float[count]);
            case "DOUBLE" -> Data.of(new double[count]);
            case "DOUBLE_COMPLEX", "DOUBLE_DOUBLE" ->
                Data.of(new double[2 * count]).as(type);
            default -> Data.of(new byte[count * (int) type.extent()]).as(type);
        };
    }

    private static Data bigEndian(Datatype type, int count) {
        ByteBuffer bytes =
                ByteBuffer.allocateDirect(count * (int) type.extent()).order(ByteOrder.BIG_ENDIAN);
        return switch (type.toString()) {
            case "CHAR" -> Data.of(bytes.asCharBuffer());
            case "SHORT" -> Data.of(bytes.asShortBuffer());
            case "INT" -> Data.of(bytes.asIntBuffer());
            case "LONG" -> Data.of(bytes.asLongBuffer());
            case "FLOAT" -> Data.of(bytes.asFloatBuffer());
            case "DOUBLE" -> Data.of(bytes.asDoubleBuffer());
            default -> Data.of(bytes).as(type);
        };
    }
}
