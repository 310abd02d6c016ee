package dev.tutti.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A little scratch memory that stays in the first-level cache. Each thread keeps its own and reuses it; a nested use,
 * such as a user's operator that copies data, gets another.
 */
public final class StagingBuffer implements AutoCloseable {
    public static final int BYTES = 8192;

    private static final ThreadLocal<@Nullable StagingBuffer> FIRST = new ThreadLocal<>();

    private final @Nullable Object[] arrays = new Object[8];
    private @Nullable MemorySegment segment;
    private @Nullable StagingBuffer next;
    private boolean taken;

    private StagingBuffer() {}

    /** Returns a buffer that is the caller's until it closes it. */
    public static StagingBuffer take() {
        StagingBuffer stage = FIRST.get();
        if (stage == null) {
            stage = new StagingBuffer();
            FIRST.set(stage);
        }
        while (stage.taken) {
            if (stage.next == null) {
                stage.next = new StagingBuffer();
            }
            stage = stage.next;
        }
        stage.taken = true;
        return stage;
    }

    /** Returns {@link #BYTES} off the heap. */
    public MemorySegment segment() {
        if (segment == null) {
            segment = Arena.ofAuto().allocate(BYTES, 64);
        }
        return segment;
    }

    /** Returns the array of one of the eight primitives, which is made on first use. */
    public <A> A array(Class<A> arrayType, int length) {
        int slot = 0;
        while (arrays[slot] != null && !arrayType.isInstance(arrays[slot])) {
            slot++;
        }
        Object array = arrays[slot];
        if (array == null) {
            array = Array.newInstance(arrayType.componentType(), length);
            arrays[slot] = array;
        }
        return arrayType.cast(array);
    }

    @Override
    public void close() {
        taken = false;
    }
}
