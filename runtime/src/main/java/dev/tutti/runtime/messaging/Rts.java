package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/**
 * A received RTS (request to send). Its envelope is in the {@link UnexpectedMessage}. It is a list node of its own
 * because it is in an {@link RtsQueue}, by id, while that message is in a match queue, by tag.
 */
final class Rts extends ListNode<Rts> {
    /**
     * Where to read the bytes in the sender's memory. It is a separate object because most of a long queue have none.
     */
    record Source(long address, long guardAddress, long guardValue, long key) {}

    final UnexpectedMessage message;
    long id;

    @Nullable
    Source source;

    Rts(UnexpectedMessage message) {
        this.message = message;
    }
}
