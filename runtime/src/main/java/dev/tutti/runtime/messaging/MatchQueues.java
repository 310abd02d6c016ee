package dev.tutti.runtime.messaging;

import dev.tutti.Communicator;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/** The posted receives and unexpected messages of one peer, in one layer of one matching context. */
final class MatchQueues extends ListNode<MatchQueues> {
    static final class Posted extends KeyedQueue<Receive> {
        @Override
        long key(Receive receive) {
            return receive.tag;
        }

        @Override
        long serial(Receive receive) {
            return receive.order;
        }
    }

    static final class Unexpected extends KeyedQueue<UnexpectedMessage> {
        @Override
        long key(UnexpectedMessage message) {
            return message.tag;
        }

        @Override
        long serial(UnexpectedMessage message) {
            return message.order;
        }
    }

    final MatchingContext matching;
    final int peer;
    final long context;
    final Posted posted = new Posted();
    final Unexpected unexpected = new Unexpected();

    /** The next entry in the same bucket of the {@link Matcher}'s hash table. */
    @Nullable
    MatchQueues nextInSlot;

    /** Whether it is in the {@link Matcher}'s list of queues that may hold unexpected messages. */
    boolean listed;

    /** The layer's receives from any source, which all its peers share. */
    private final Posted wildcards;

    MatchQueues(MatchingContext matching, int peer, long context, @Nullable Posted wildcards) {
        this.matching = matching;
        this.peer = peer;
        this.context = context;
        this.wildcards = wildcards == null ? posted : wildcards;
    }

    /** Returns the earliest receive that fits a message. */
    @Nullable
    @NotInlined
    Receive receiveFor(int tag) {
        Receive first = posted.recent.first();
        boolean plain = !posted.anyIndexed && !wildcards.anyIndexed && wildcards.recent.isEmpty();
        return plain && (first == null || first.tag == tag) ? first : search(tag);
    }

    /** Returns the earliest message that fits a receive. */
    @Nullable
    UnexpectedMessage unexpectedFor(int tag) {
        UnexpectedMessage first = unexpected.recent.first();
        if (!unexpected.anyIndexed && (first == null || first.tag == tag)) {
            return first;
        }
        return tag == Communicator.ANY_TAG ? unexpected.first() : unexpected.find(tag);
    }

    @NotInlined
    private @Nullable Receive search(int tag) {
        Receive named = posted.find(tag, Communicator.ANY_TAG);
        Receive wildcard = wildcards.find(tag, Communicator.ANY_TAG);
        return named == null || (wildcard != null && wildcard.order < named.order) ? wildcard : named;
    }
}
