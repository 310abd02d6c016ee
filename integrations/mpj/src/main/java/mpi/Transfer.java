package mpi;

import dev.tutti.TuttiException;
import org.jspecify.annotations.Nullable;

/** A send, or with a receipt a receive, that is under way. It keeps its communicator open until it is finished. */
record Transfer(
        Link link, dev.tutti.Request request, @Nullable Receipt receipt) {
    Transfer {
        link.retain();
    }

    Status finish() {
        try {
            dev.tutti.Status arrived = request.await();
            return receipt == null ? new Status() : receipt.finish(arrived);
        } finally {
            link.release();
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
