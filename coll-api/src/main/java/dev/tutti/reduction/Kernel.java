package dev.tutti.reduction;

import dev.tutti.memory.OffHeap;
import dev.tutti.memory.TypedViews;
import java.lang.foreign.MemorySegment;

/** One operator on packed values of one basic type. The target may be the very same range as an operand. */
public interface Kernel {
    /**
     * The JIT compiler vectorises a loop only if it has seen it run about this long on average. A program that averages
     * one number in every step must not make its long reductions slow.
     */
    int LONG_LOOP = 64;

    /** Returns whether {@link #combine} can access this memory directly. Off-heap segments always qualify. */
    default boolean canAccess(Object base, long address) {
        return OffHeap.is(base);
    }

    /** Sets target to left op right, where left is off the heap and the kernel {@link #canAccess can access} the other two. */
    void combine(MemorySegment left, long offset, Object right, long address, Object target, long at, long length);

    /** Does the same with two arrays and returns true, or returns false if they are not of its type. */
    default boolean combine(
            TypedViews left, int offset, Object right, long address, Object target, long at, int length) {
        return false;
    }

    /** Combines three arrays at one address and returns true, or returns false if they are not of its type. */
    default boolean combineArrays(Object left, Object right, Object target, long address, long length) {
        return false;
    }

    /** Returns the kernel that computes right op left. */
    default Kernel flipped() {
        return this;
    }
}
