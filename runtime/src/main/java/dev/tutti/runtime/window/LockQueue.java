package dev.tutti.runtime.window;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** The ranks that wait for this rank's lock, in the order that they asked. */
final class LockQueue {
    private final WindowState state;
    private final LockWord word;

    /** Whether each wants it exclusively. */
    private final SequencedMap<Integer, Boolean> waiting = new LinkedHashMap<>();

    LockQueue(WindowState state, LockWord word) {
        this.state = state;
        this.word = word;
    }

    void ask(int origin, boolean exclusive) {
        waiting.put(origin, exclusive);
        // Marked before the attempt, so that a holder who releases after a failed one is sure to tell us.
        word.markQueue(true);
        grant();
    }

    void release(boolean exclusive) {
        if (word.release(exclusive)) {
            grant();
        }
    }

    void grant() {
        while (!waiting.isEmpty() && word.tryAcquire(waiting.firstEntry().getValue(), true)) {
            state.signal(waiting.pollFirstEntry().getKey(), RmaProtocol.GRANTED, 0, 0);
        }
        if (waiting.isEmpty()) {
            word.markQueue(false);
        }
    }
}
