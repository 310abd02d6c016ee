package dev.tutti.runtime.window;

import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Sends a window's queued frames and RDMA operations. A queue that finds no room is retried whenever the rank makes
 * progress.
 */
final class SendRetries implements ProgressCallback {
    /** A queue of things to send. */
    interface Source {
        /** Sends what there is room for, and returns whether that was all. */
        boolean push();
    }

    private final WindowState state;
    private final Set<Source> sources = new LinkedHashSet<>();
    private boolean driven;

    SendRetries(WindowState state) {
        this.state = state;
    }

    /** Pushes a source now, and then until it is empty. */
    void push(Source source) {
        if (!drain(source)) {
            pushLater(source);
        }
    }

    /** Pushes a source from the next round of progress on. It is for a caller inside a poll, which must not send. */
    void pushLater(Source source) {
        sources.add(source);
        if (!driven) {
            driven = true;
            state.engine.register(this);
        }
    }

    @Override
    public boolean advance() {
        sources.removeIf(this::drain);
        driven = !sources.isEmpty();
        return driven;
    }

    private boolean drain(Source source) {
        try {
            return state.hasEnded() || source.push();
        } catch (RuntimeException e) {
            state.fail(Failures.of(e, "An access to a window could not read its memory"));
            return true;
        }
    }
}
