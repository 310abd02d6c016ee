package dev.tutti.runtime.messaging;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: an eager one with its bytes, or only the RTS of a longer one. */
public final class UnexpectedMessage extends ListNode<UnexpectedMessage> {
    static final byte[] NO_BYTES = {};

    int sender;
    long context;
    int tag;
    long length;
    long signature;

    /** Its place among the unexpected messages from all peers. */
    long order;

    /** Whether it is eager, or its bytes have begun to come after a CTS. If not, it has an {@link #rts}. */
    boolean eager;

    byte[] bytes = NO_BYTES;
    int stored;

    /** Whether the heap had no room for its bytes. */
    boolean outOfMemory;

    /** Whether a matched probe has it. */
    boolean setAside;

    /** Whether a CTS was sent for it although no receive had matched it. */
    boolean fetched;

    /** What it has taken from the {@link BacklogBudget}. If this is above 0, it has used no credit. */
    int chargedBytes;

    private @Nullable Rts rts;

    /** Why its bytes will never come, once a probe has set it aside. */
    @Nullable
    TuttiException lost;

    UnexpectedMessage() {}

    /** Returns the record of its RTS, which is made on first use. */
    Rts rts() {
        if (rts == null) {
            rts = new Rts(this);
        }
        return rts;
    }

    /** Forgets the RTS, once the bytes have begun to come. */
    void dropRts() {
        rts().unlink();
        rts = null;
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
