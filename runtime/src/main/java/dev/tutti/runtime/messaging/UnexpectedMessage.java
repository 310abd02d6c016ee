package dev.tutti.runtime.messaging;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: an eager one with its bytes, or the offer of a longer one. */
public final class UnexpectedMessage extends ListNode<UnexpectedMessage> {
    static final byte[] NO_BYTES = {};

    int sender;
    long context;
    int tag;
    long length;
    long signature;

    /** Its place among the unexpected messages from all peers. */
    long order;

    /** Whether its bytes come unasked, or have begun to come. */
    boolean eager;

    byte[] bytes = NO_BYTES;
    int stored;

    /** Whether the heap had no room for its bytes. */
    boolean outOfMemory;

    /** Whether a matched probe has it. */
    boolean setAside;

    /** Whether an offer's bytes have been asked for, though no receive had matched it. */
    boolean fetched;

    /** What it has taken from the {@link BacklogBudget}. If anything, it has cost no credit. */
    int reserved;

    private @Nullable Rts offer;

    /** Why its bytes will never come, once a probe has set it aside. */
    @Nullable
    TuttiException lost;

    UnexpectedMessage() {}

    /** Returns the rest of an offer's frame. */
    Rts offer() {
        if (offer == null) {
            offer = new Rts(this);
        }
        return offer;
    }

    /** Lets go of the offer, whose bytes have begun to come. */
    void dropOffer() {
        offer().unlink();
        offer = null;
    }

    /** Returns its sender's rank in the job. */
    public int sender() {
        return sender;
    }

    public int tag() {
        return tag;
    }

    public long length() {
        return length;
    }

    public long signature() {
        return signature;
    }

    public int layer() {
        return Frame.layer(context);
    }
}
