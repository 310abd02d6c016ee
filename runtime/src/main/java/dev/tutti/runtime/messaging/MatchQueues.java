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
    final Unexpected kept = new Unexpected();

    /** The next in its slot of the matcher's table. */
    @Nullable
    MatchQueues nextInSlot;

    /** Whether it is among those that the matcher's audit visits. */
    boolean audited;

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
        UnexpectedMessage first = kept.recent.first();
        if (!kept.anyIndexed && (first == null || first.tag == tag)) {
            return first;
        }
        return tag == Communicator.ANY_TAG ? kept.first() : kept.find(tag);
    }

    @NotInlined
    private @Nullable Receive search(int tag) {
        Receive named = posted.find(tag, Communicator.ANY_TAG);
        Receive wildcard = wildcards.find(tag, Communicator.ANY_TAG);
        return named == null || (wildcard != null && wildcard.order < named.order) ? wildcard : named;
    }
}
