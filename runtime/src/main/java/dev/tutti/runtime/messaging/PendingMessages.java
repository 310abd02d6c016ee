package dev.tutti.runtime.messaging;

import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import java.util.ArrayList;
import java.util.List;

/**
 * The program's sends and receives on one communicator that wait in a peer's queues, so that closing the communicator
 * finds them without a search. Those that have ended are dropped whenever the list has doubled, so that ending costs
 * nothing.
 */
final class PendingMessages {
    private static final int SLACK = 16;

    private final List<MessageOperation<?>> all = new ArrayList<>(0);
    private int sweepAt = SLACK;

    @NotInlined
    void add(MessageOperation<?> transfer) {
        if (!transfer.listed) {
            if (all.size() >= sweepAt) {
                sweep();
            }
            all.add(transfer);
            transfer.listed = true;
        }
    }

    void abort(TuttiException cause) {
        // The youngest first, or each RTS that is withdrawn would let out a send that waits behind it.
        for (MessageOperation<?> transfer : new ArrayList<>(all).reversed()) {
            if (!transfer.outlivesCommunicator()) {
                transfer.abort(cause);
            }
        }
        sweep();
    }

    private void sweep() {
        int left = 0;
        for (int i = 0; i < all.size(); i++) {
            MessageOperation<?> transfer = all.get(i);
            transfer.listed = !transfer.ready();
            if (transfer.listed) {
                all.set(left++, transfer);
            }
        }
        while (all.size() > left) {
            all.removeLast();
        }
        sweepAt = 2 * left + SLACK;
    }
}
