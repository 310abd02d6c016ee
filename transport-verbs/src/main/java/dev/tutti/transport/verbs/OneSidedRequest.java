package dev.tutti.transport.verbs;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import org.jspecify.annotations.Nullable;

/**
 * One work request of a one-sided operation. Only the last of an operation has its completion.
 *
 * @param local null for an atomic operation, whose connection has the room for its result
 * @param first the immediate data, the addend or the expected value
 * @param second the replacement
 */
record OneSidedRequest(
        Kind kind,
        @Nullable MemoryRegion local,
        long offset,
        long length,
        long address,
        int key,
        long first,
        long second,
        Rdma.@Nullable Completion completion) {
    enum Kind {
        WRITE,
        SIGNAL,
        READ,
        FETCH_ADD,
        COMPARE_SWAP,
        /** A send that only shows that packets get through. */
        PROBE
    }
}
