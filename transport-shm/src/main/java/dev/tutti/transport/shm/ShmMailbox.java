package dev.tutti.transport.shm;

import dev.tutti.transport.Words;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The layout of a rank's shared memory, which holds the rings that it reads.
 *
 * <pre>
 *   0  token           random bytes, by which a peer knows that it has the right memory
 * 128  asleep          1 while the owner sleeps; whoever sees that stores 0, and then wakes the owner
 * 256  announced       a sender stores 1 when it has opened a ring, and the owner 0 before it looks for new ones
 * 384  capacities      a long for each rank, which that rank writes once: its ring's capacity, or 0 while it has none
 * next page  rings     room for one {@link Ring} of the largest capacity for each rank; a hole until it is opened
 * </pre>
 *
 * <p><b>Ordering.</b> Every store is volatile. A sender backs its ring with pages, stores its capacity, and then {@code
 * announced}; the owner loads these in the opposite order, so it never touches a hole. The owner stores {@code asleep}
 * and then loads {@code announced} and its rings' flags; a sender stores those and then loads {@code asleep}. So one of
 * them sees the other, and no wake-up is lost.
 */
final class ShmMailbox {
    private static final long PAGE = 4096;
    private static final int ASLEEP = 128;
    private static final int ANNOUNCED = 256;
    private static final int CAPACITIES = 384;

    /** The words lie within this, for any number of ranks; the whole file may be too long for {@link Words}. */
    private static final long LONGEST_HEADER = 1 << 30;

    private final MemorySegment memory;
    private final Words header;

    ShmMailbox(MemorySegment memory) {
        this.memory = memory;
        header = new Words(memory.asSlice(0, Math.min(memory.byteSize(), LONGEST_HEADER)));
    }

    static long wholePages(long bytes) {
        return (bytes + PAGE - 1) & -PAGE;
    }

    /** Returns where a sender's ring starts. The header ends at that of rank 0, the file at that of rank "size". */
    static long ringOffset(int sender, int size, int maxCapacity) {
        return wholePages(CAPACITIES + (long) size * Long.BYTES) + sender * Ring.footprint(maxCapacity);
    }

    /** Counts the rings that a copy of a header announces. */
    static int openRings(byte[] header, int size) {
        ByteBuffer words = ByteBuffer.wrap(header);
        int open = 0;
        for (int sender = 0; sender < size; sender++) {
            open += words.getLong(CAPACITIES + sender * Long.BYTES) == 0 ? 0 : 1;
        }
        return open;
    }

    MemorySegment memory() {
        return memory;
    }

    MemorySegment ring(long offset, int capacity) {
        return memory.asSlice(offset, Ring.footprint(capacity));
    }

    void announce(int sender, int capacity) {
        header.setVolatile(CAPACITIES + sender * Long.BYTES, capacity);
        header.setVolatile(ANNOUNCED, 1);
    }

    /** Returns whether a ring may have been opened since the last call. */
    boolean clearAnnouncement() {
        return header.take(ANNOUNCED);
    }

    long capacity(int sender) {
        return header.getAcquire(CAPACITIES + sender * Long.BYTES);
    }

    void setAsleep(boolean asleep) {
        header.setVolatile(ASLEEP, asleep ? 1 : 0);
    }

    /** Returns whether the caller must wake the owner: true for at least one caller in each sleep. */
    boolean clearSleepFlag() {
        return header.take(ASLEEP);
    }
}
