package dev.tutti.transport;

import dev.tutti.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The little-endian longs of native memory, by their offsets in bytes: for flags and headers. It uses a buffer and
 * fences, which a cold JVM runs ten times as fast as a segment's {@link VarHandle}, and compiles sooner.
 */
public final class Words {
    private final LongBuffer longs;

    /** Takes memory of under 2 GiB that is aligned to 8 bytes, so that each access is atomic. */
    public Words(MemorySegment memory) {
        longs = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    /** Loads a word. */
    @NotInlined
    public long get(int offset) {
        return longs.get(offset >> 3);
    }

    /** Stores a word. */
    @NotInlined
    public void set(int offset, long value) {
        longs.put(offset >> 3, value);
    }

    /** Loads a word before any later access. */
    public long getAcquire(int offset) {
        long value = get(offset);
        VarHandle.acquireFence();
        return value;
    }

    /** Stores a word after all earlier accesses. */
    public void setRelease(int offset, long value) {
        VarHandle.releaseFence();
        set(offset, value);
    }

    /** Stores a word after all earlier accesses, and before any later one. */
    public void setVolatile(int offset, long value) {
        setRelease(offset, value);
        VarHandle.fullFence();
    }

    /** Returns whether a word is other than 0, and then sets it to 0. Callers that race may all get true. */
    @NotInlined
    public boolean take(int offset) {
        if (getAcquire(offset) == 0) {
            return false;
        }
        setVolatile(offset, 0);
        return true;
    }

    /** Stores 0 into the first word of each of so many cache lines. */
    @NotInlined
    public void clearLines(int offset, int lines) {
        for (int line = 0; line < lines; line++) {
            longs.put((offset >> 3) + line * 8, 0);
        }
    }
}
