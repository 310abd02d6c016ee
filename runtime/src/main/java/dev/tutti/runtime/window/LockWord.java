package dev.tutti.runtime.window;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The lock on one rank's memory. Ranks that have it mapped take and release it themselves; the owner does so for the
 * others, and for all while any have to wait.
 *
 * <pre>
 * bit 62: held exclusively   bit 61: the owner has a queue of waiting ranks   below: the number of shared holders
 * </pre>
 */
record LockWord(MemorySegment memory) {
    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
    private static final long EXCLUSIVE = 1L << 62;
    private static final long QUEUE = 1L << 61;

    /** Takes the lock if it is free. Only the head of the queue may do so while there is one. */
    boolean tryAcquire(boolean exclusive, boolean headOfQueue) {
        long obstacles = (exclusive ? ~QUEUE : EXCLUSIVE) | (headOfQueue ? 0 : QUEUE);
        while (true) {
            long word = (long) WORD.getVolatile(memory, 0L);
            if ((word & obstacles) != 0) {
                return false;
            }
            if (WORD.compareAndSet(memory, 0L, word, word + share(exclusive))) {
                return true;
            }
        }
    }

    /** Releases the lock, and returns whether ranks wait for it. */
    boolean release(boolean exclusive) {
        return ((long) WORD.getAndAdd(memory, 0L, -share(exclusive)) & QUEUE) != 0;
    }

    void markQueue(boolean any) {
        long _ =
                any ? (long) WORD.getAndBitwiseOr(memory, 0L, QUEUE) : (long) WORD.getAndBitwiseAnd(memory, 0L, ~QUEUE);
    }

    private static long share(boolean exclusive) {
        return exclusive ? EXCLUSIVE : 1;
    }
}
