package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sender's limit on the program's unanswered RTS frames to one peer, which has to keep a record of each. Once the
 * window is full, sends wait here in order, and the credit is frozen so that no eager message overtakes them.
 */
final class RtsWindow {
    private final Credit credit;
    private final IntrusiveList<Send> waiting = new IntrusiveList<>();
    private int unanswered;

    RtsWindow(Credit credit) {
        this.credit = credit;
    }

    /** Takes a send that needs an RTS, and returns whether it must wait here first. */
    boolean mustWait(Send send) {
        if (Frame.lane(send.context) != 0) {
            return false;
        }
        if (unanswered < credit.maxUnansweredRts()) {
            unanswered++;
            send.inRtsWindow = true;
            return false;
        }
        if (waiting.isEmpty()) {
            credit.freeze();
        }
        waiting.add(send);
        return true;
    }

    /** Frees the place of a send whose RTS is answered or withdrawn, and returns the waiting send that gets it. */
    @Nullable
    Send release(Send send) {
        if (!send.inRtsWindow && !send.isIn(waiting)) {
            return null;
        }
        send.inRtsWindow = false;
        Send leaving = send.isIn(waiting) ? send : waiting.first();
        if (leaving == null) {
            unanswered--;
            return null;
        }
        leaving.unlink();
        if (waiting.isEmpty()) {
            credit.thaw();
        }
        leaving.inRtsWindow = leaving != send;
        return leaving.inRtsWindow ? leaving : null;
    }

    boolean isFull() {
        return unanswered >= credit.maxUnansweredRts();
    }

    List<Send> waitingSends() {
        return waiting.snapshot();
    }
}
