package dev.tutti.runtime.window;

import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import java.util.LinkedHashSet;
import java.util.Set;

/** Retries a window's queues that had no room, whenever the rank makes progress. */
final class SendRetries implements ProgressCallback {
    /** A queue of things to send. */
    interface Source {
        /** Sends what there is room for, and returns whether that was all. */
        boolean push();
    }

    private final WindowState fate;
    private final Set<Source> sources = new LinkedHashSet<>();
    private boolean driven;

    SendRetries(WindowState fate) {
        this.fate = fate;
    }

    /** Pushes a source now, and then until it is empty. */
    void push(Source source) {
        if (!drain(source)) {
            pushLater(source);
        }
    }

    /** As {@link #push}, for a caller in the middle of a poll. */
    void pushLater(Source source) {
        sources.add(source);
        if (!driven) {
            driven = true;
            fate.engine.register(this);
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
            return fate.hasEnded() || source.push();
        } catch (RuntimeException e) {
            fate.fail(Failures.of(e, "An access to a window could not read its memory"));
            return true;
        }
    }
}
