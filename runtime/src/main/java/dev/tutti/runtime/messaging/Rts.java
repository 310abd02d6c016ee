package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/** What an RTS frame says beyond its envelope. It has links of its own, by which {@link RtsQueue} finds it by id. */
final class Rts extends ListNode<Rts> {
    /** Where a single copy finds the bytes. It stands apart because a rank may hold very many offers without one. */
    record Source(long address, long guardAddress, long guardValue, long key) {}

    final UnexpectedMessage message;
    long id;

    @Nullable
    Source source;

    Rts(UnexpectedMessage message) {
        this.message = message;
    }
}
