package dev.tutti.memory;

import java.lang.foreign.MemorySegment;

/**
 * Keeps loops over native and mapped segments fast, whatever other segments the program has used.
 *
 * <p>The JIT compiler inlines a segment's accessors only if it knows the segment's class. It normally learns that from
 * a profile, which all callers share and a few kinds of segment ruin: a loop then runs 10 to 100 times slower. A cast
 * to a constant class tells it without any profile.
 */
public final class OffHeap {
    /** The JDK's class of native segments, which its mapped ones extend. */
    private static final Class<? extends MemorySegment> CLASS = MemorySegment.NULL.getClass();

    private OffHeap() {}

    /** Returns whether the object is a native or mapped segment. */
    public static boolean is(Object memory) {
        return CLASS.isInstance(memory);
    }

    /** Returns the same segment, with its class known to the compiler for the rest of the calling method. */
    public static MemorySegment cast(Object segment) {
        return CLASS.cast(segment);
    }
}
