package dev.tutti.transport.verbs;

import dev.tutti.transport.verbs.ibv.AsyncEvents;
import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.QueuePair;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Destroys queue pairs without losing the buffers that they have taken from the shared receive queue. A buffer comes back
 * with its completion, and destroying a queue pair discards those. So each is moved to the error state, and destroyed only
 * when the event {@code LAST_WQE_REACHED} has come and the completion queue has been empty since.
 */
final class QueuePairDrain {
    /** Some drivers never send the event, among them Soft-RoCE in Linux 6.1. */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final class Draining {
        final QueuePair queuePair;
        final Runnable afterwards;
        final long since = System.nanoTime();
        boolean finished;

        Draining(QueuePair queuePair, Runnable afterwards) {
            this.queuePair = queuePair;
            this.afterwards = afterwards;
        }
    }

    private final AsyncEvents events;
    private final List<Draining> draining = new ArrayList<>();

    QueuePairDrain(Device device) {
        events = new AsyncEvents(device);
    }

    /** Takes a queue pair, and runs something from a later {@link #advance} once it is destroyed. */
    void add(QueuePair queuePair, Runnable afterwards) {
        Draining entry = new Draining(queuePair, afterwards);
        entry.finished = !queuePair.enterErrorState();
        draining.add(entry);
    }

    boolean isEmpty() {
        return draining.isEmpty();
    }

    /** Must be called only when the completion queue has just been found empty. */
    void advance(long now) {
        if (draining.isEmpty()) {
            return;
        }
        events.read();
        for (Draining entry : List.copyOf(draining)) {
            if (entry.finished) {
                draining.remove(entry);
                entry.queuePair.close();
                events.forget(entry.queuePair);
                entry.afterwards.run();
            } else {
                entry.finished = events.hasReachedLastWqe(entry.queuePair) || now - entry.since > LONGEST_WAIT_NANOS;
            }
        }
    }
}
