package dev.tutti.coll.rdma;

import dev.tutti.coll.CollQuery;

/**
 * A rank's registered memory for one communicator. Only rank r writes the slots that come from r; a slot going to r is
 * where this rank packs what it then writes to the slot of the same number there.
 *
 * <pre>
 * memory:   4 slots from rank 0 | 4 slots to rank 0 | 4 slots from rank 1 | ...
 * slot:     0 the call's number   8 its signature   16 the message's length   24 that of a full piece   32 the piece
 * </pre>
 */
record RdmaLayout(int ranks, int slotBytes) {
    static final int SLOTS = 4;
    static final int SHORTEST_SLOT = 1024;

    static final int CALL = 0;
    static final int SIGNATURE = 8;
    static final int LENGTH = 16;
    static final int PIECE_LENGTH = 24;
    static final int PIECE = 32;

    static RdmaLayout of(CollQuery query) {
        long share = query.parameters().get(RdmaComponent.MEMORY_LIMIT) / (2L * SLOTS * query.size());
        return new RdmaLayout(
                query.size(), (int) Math.min(share, query.parameters().get(RdmaComponent.SLOT_SIZE)) & -64);
    }

    long bytes() {
        return 2L * SLOTS * ranks * slotBytes;
    }

    /** Returns the offset of the slot for the n-th write from a rank. */
    long from(int rank, long n) {
        return (2L * SLOTS * rank + n % SLOTS) * slotBytes;
    }

    long to(int rank, long n) {
        return from(rank, n) + (long) SLOTS * slotBytes;
    }

    /** Returns the longest piece that is whole units of an op; 0 if not even one fits. */
    int piece(long unit) {
        int room = slotBytes - PIECE;
        return (int) (room - room % Math.max(1, unit));
    }
}
