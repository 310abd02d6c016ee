package mpi;

import dev.tutti.TuttiException;
import org.jspecify.annotations.Nullable;

/** A send, or a receive into the target, that is under way. It keeps its communicator open until it is finished. */
record PendingTransfer(
        CommDelegate delegate,
        dev.tutti.Request request,
        @Nullable ReceiveBuffer target) {
    PendingTransfer {
        delegate.retain();
    }

    Status finish() {
        try {
            dev.tutti.Status arrived = request.await();
            return target == null ? new Status() : target.finish(arrived);
        } finally {
            delegate.release();
        }
    }

    /** A failure counts as an end, and is thrown by {@link #finish}. */
    boolean hasEnded() {
        try {
            return request.test();
        } catch (TuttiException _) {
            return true;
        }
    }
}
