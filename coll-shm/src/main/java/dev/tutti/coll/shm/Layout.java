package dev.tutti.coll.shm;

import dev.tutti.coll.CollQuery;

/**
 * Where things lie in a communicator's region. Each rank has one part, and is the only one to write it, except that
 * a pair of ranks {@linkplain Board trade} heads and slots, and that a payload's only reader may hand it back.
 *
 * <pre>
 *    0  done              how many steps this rank has finished
 *  128  call, signature   the collective that it has come to; the lowest bit says that it handed it down
 *  256  awaited           a bit for each rank, modulo 64, that it sleeps for
 *  512  heads             256 B for each slot:
 *                           0 flag | 8 signature | 16 payload of up to 48 B | ... | 128 second flag
 * 4096  slots             longer payloads
 * </pre>
 *
 * Words that different ranks wait on are 128 B apart, as processors fetch cache lines in pairs.
 *
 * @param slotBytes the length of a slot
 */
record Layout(int ranks, int slotBytes) {
    static final int SLOTS = 8;
    static final int LINE = 64;
    static final int INLINE = 48;

    static final int DONE = 0;
    static final int CALL = 128;
    static final int CALL_SIGNATURE = 136;
    static final int AWAITED = 256;
    static final int FLAG = 0;
    static final int SIGNATURE = 8;
    static final int INLINE_PAYLOAD = 16;
    static final int SECOND_FLAG = 128;

    private static final int HEADS = 512;
    private static final int HEAD = 256;
    private static final int PAGE = 4096;

    static Layout of(CollQuery query) {
        int ranks = query.size();
        long asked = query.parameters().get(ShmCollComponent.SLOT_SIZE);
        // Each step costs a flag's round trip. More than two ranks share each slot, and may take turns on the cores.
        long bytes = asked > 0 ? asked : ranks > 2 && ranks <= 16 ? 128 << 10 : 64 << 10;
        return new Layout(ranks, (int) Math.max(bytes, (long) ranks * LINE) / LINE * LINE);
    }

    long bytes() {
        return part(ranks);
    }

    long part(int rank) {
        return rank * (PAGE + (long) SLOTS * slotBytes);
    }

    long head(int rank, long step) {
        return part(rank) + HEADS + (step & (SLOTS - 1)) * HEAD;
    }

    long slot(int rank, long step) {
        return part(rank) + PAGE + (step & (SLOTS - 1)) * slotBytes;
    }

    /** Returns the longest of so many equal pieces of a slot, each on a cache line. */
    int piece(int pieces) {
        return slotBytes / pieces & -LINE;
    }

    /** Returns whether elements of this length can be reduced. */
    boolean holds(long unit) {
        return unit * ranks <= slotBytes - ranks * LINE || unit <= LINE;
    }
}
