package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the program's unanswered offers to one peer, of which the peer has to keep a record. Past the bound, sends wait
 * here in order, and the credit is frozen so that no short message overtakes them.
 */
final class RtsWindow {
    private final Credit credit;
    private final IntrusiveList<Send> held = new IntrusiveList<>();
    private int unanswered;

    RtsWindow(Credit credit) {
        this.credit = credit;
    }

    /** Takes a send that is to be offered, and returns whether it has to wait. */
    boolean holds(Send send) {
        if (Frame.lane(send.context) != 0) {
            return false;
        }
        if (unanswered < credit.mostOffers()) {
            unanswered++;
            send.counted = true;
            return false;
        }
        if (held.isEmpty()) {
            credit.freeze();
        }
        held.add(send);
        return true;
    }

    /** Notes that a send's offer is answered or given up, and returns the send that takes its place. */
    @Nullable
    Send settle(Send send) {
        if (!send.counted && !send.isIn(held)) {
            return null;
        }
        send.counted = false;
        Send leaving = send.isIn(held) ? send : held.first();
        if (leaving == null) {
            unanswered--;
            return null;
        }
        leaving.unlink();
        if (held.isEmpty()) {
            credit.thaw();
        }
        leaving.counted = leaving != send;
        return leaving.counted ? leaving : null;
    }

    boolean isAtBound() {
        return unanswered >= credit.mostOffers();
    }

    List<Send> sends() {
        return held.snapshot();
    }
}
