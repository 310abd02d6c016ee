package dev.tutti.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The layout of a rank's shared memory, which holds the rings that it reads.
 *
 * <pre>
 *   0  token           random bytes, by which a peer knows that it has the right memory
 * 128  asleep          1 while the owner sleeps; whoever swaps it for 0 must wake the owner
 * 256  announcements   how many senders have opened a ring
 * 384  capacities      a long for each rank, which that rank writes once: its ring's capacity, or 0 while it has none
 * next page  rings     room for one {@link Ring} of the largest capacity for each rank; a hole until it is opened
 * </pre>
 *
 * <p><b>Ordering.</b> Every access is volatile. A sender backs its ring with pages, stores its capacity, and then adds
 * to {@code announcements}; the owner loads these in the opposite order, so it never touches a hole. The owner stores
 * {@code asleep} and then loads {@code announcements} and its rings' flags; a sender stores those and then loads
 * {@code asleep}. In the total order of volatile accesses one of them sees the other, so no wake-up is lost.
 */
record Mailbox(MemorySegment memory) {
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final long PAGE = 4096;
    private static final long ASLEEP = 128;
    private static final long ANNOUNCEMENTS = 256;
    private static final long CAPACITIES = 384;

    static long wholePages(long bytes) {
        return (bytes + PAGE - 1) & -PAGE;
    }

    /** Returns where a sender's ring starts. The header ends at that of rank 0, the file at that of rank "size". */
    static long ringOffset(int sender, int size, int maxCapacity) {
        return wholePages(CAPACITIES + (long) size * Long.BYTES) + sender * Ring.footprint(maxCapacity);
    }

    void announce(int sender, int capacity) {
        LONG.setVolatile(memory, CAPACITIES + (long) sender * Long.BYTES, (long) capacity);
        long _ = (long) LONG.getAndAdd(memory, ANNOUNCEMENTS, 1L);
    }

    long announcements() {
        return (long) LONG.getVolatile(memory, ANNOUNCEMENTS);
    }

    long capacity(int sender) {
        return (long) LONG.getVolatile(memory, CAPACITIES + (long) sender * Long.BYTES);
    }

    void setAsleep(boolean asleep) {
        LONG.setVolatile(memory, ASLEEP, asleep ? 1L : 0L);
    }

    /** Returns whether the caller must wake the owner: true for one caller in each sleep. */
    boolean takeSleeper() {
        return (long) LONG.getVolatile(memory, ASLEEP) != 0 && (long) LONG.getAndSet(memory, ASLEEP, 0L) != 0;
    }
}
