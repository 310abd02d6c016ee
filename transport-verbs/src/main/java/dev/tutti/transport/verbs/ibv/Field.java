package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;

/** A member of a C struct. Integers and pointers are read without sign; in a constant, the switches fold away. */
record Field(long offset, int size) {
    long get(MemorySegment struct) {
        return get(struct, 0);
    }

    long get(MemorySegment structs, long base) {
        return switch (size) {
            case 1 -> Byte.toUnsignedLong(structs.get(JAVA_BYTE, base + offset));
            case 2 -> Short.toUnsignedLong(structs.get(JAVA_SHORT, base + offset));
            case 4 -> Integer.toUnsignedLong(structs.get(JAVA_INT, base + offset));
            default -> structs.get(JAVA_LONG, base + offset);
        };
    }

    /** Reads it from a struct that the library owns. */
    @SuppressWarnings("restricted")
    long at(long pointer) {
        return get(MemorySegment.ofAddress(pointer).reinterpret(offset + size));
    }

    void set(MemorySegment struct, long value) {
        switch (size) {
            case 1 -> struct.set(JAVA_BYTE, offset, (byte) value);
            case 2 -> struct.set(JAVA_SHORT, offset, (short) value);
            case 4 -> struct.set(JAVA_INT, offset, (int) value);
            default -> struct.set(JAVA_LONG, offset, value);
        }
    }

    /** Returns a member that is itself a struct or an array. */
    MemorySegment in(MemorySegment struct) {
        return struct.asSlice(offset, size);
    }
}
