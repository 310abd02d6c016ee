package dev.tutti.coll.shm;

import dev.tutti.coll.CollQuery;

/**
 * Where things lie in one lane of a communicator's region. The first lane serves blocking and non-blocking calls, and
 * the second persistent ones. Each rank has one part of a lane, and is the only one to write it, except that a pair of
 * ranks {@linkplain ShmSlots swap} heads and slots, and that a payload's only reader may hand it back.
 *
 * <pre>
 *    0  done              how many steps this rank has finished
 *  128  call, signature   the call that it last slept in or handed down; the lowest bit says which
 *  256  awaited           a bit for each rank, modulo 64, that it sleeps for
 *  512  heads             256 B for each slot:
 *                           0 flag | 8 signature | 16 sizes, and a short payload | ... | 192 second flag
 * 2560  recent            the number and the signature of each of the last rooted calls and scans
 * 4096  slots             longer payloads
 * </pre>
 *
 * Words that different ranks wait on are 128 B apart, as processors fetch cache lines in pairs.
 *
 * @param slots how many each rank has, a power of two
 * @param slotBytes the length of a slot. It is the same in both lanes, so both cut and order a reduction alike.
 * @param start where the lane begins in the region
 */
record ShmLayout(int ranks, int slots, int slotBytes, long start) {
    static final int LINE = 64;
    static final int DONE = 0;
    static final int CALL = 128;
    static final int CALL_SIGNATURE = 136;
    static final int AWAITED = 256;
    static final int HEADS = 512;
    static final int RECENT = 2560;
    static final int RECENT_CALLS = 64;
    static final int SLOTS = 4096;

    static final int HEAD = 256;
    static final int FLAG = 0;
    static final int SIGNATURE = 8;
    static final int INLINE = 16;
    static final int INLINE_BYTES = LINE - INLINE;
    static final int SECOND_FLAG = 192;

    /** Returns the first lane's. */
    static ShmLayout of(CollQuery query) {
        int ranks = query.size();
        long asked = query.parameters().get(ShmCollComponent.SLOT_SIZE);
        // Each step costs a flag's round trip. More than two ranks share each slot, and may take turns on the cores.
        long bytes = asked > 0 ? asked : ranks > 2 && ranks <= 16 ? 128 << 10 : 64 << 10;
        return new ShmLayout(ranks, 8, (int) Math.max(bytes, (long) ranks * LINE) / LINE * LINE, 0);
    }

    /** Returns the lane after this one. */
    ShmLayout forPersistentCalls() {
        return new ShmLayout(ranks, 2, slotBytes, end());
    }

    long partBytes() {
        return SLOTS + (long) slots * slotBytes;
    }

    long end() {
        return start + ranks * partBytes();
    }

    /** Returns the longest of so many equal pieces of a slot, each on a cache line. */
    int piece(int pieces) {
        return slotBytes / pieces & -LINE;
    }

    /** Returns whether elements of this length can be reduced. */
    boolean holds(long unit) {
        return unit <= piece(ranks);
    }
}
