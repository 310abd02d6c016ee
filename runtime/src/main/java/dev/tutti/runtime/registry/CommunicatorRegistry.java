package dev.tutti.runtime.registry;

import dev.tutti.TuttiException;
import dev.tutti.runtime.collective.ScratchPool;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.status.FinalLogs;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** A rank's open communicators, and what they share. Its methods are called with the engine's lock held. */
public final class CommunicatorRegistry {
    final ProgressEngine engine;
    final ScratchPool scratch = new ScratchPool();

    /** The oldest first. */
    final SequencedSet<CommunicatorState> open = new LinkedHashSet<>();

    private final MessageLayer messages;
    private @Nullable ClosedLogs closedLogs;
    private @Nullable Runnable afterClose;

    public CommunicatorRegistry(ProgressEngine engine, MessageLayer messages) {
        this.engine = engine;
        this.messages = messages;
    }

    public MessageLayer messages() {
        return messages;
    }

    public boolean isEmpty() {
        return open.isEmpty();
    }

    /** Has an action run whenever a communicator has been closed. */
    public void afterClose(Runnable action) {
        afterClose = action;
    }

    void closed() {
        if (afterClose != null) {
            afterClose.run();
        }
    }

    /** Fails the pending calls of every communicator. */
    public void abort(TuttiException cause) {
        List.copyOf(open).forEach(communicator -> communicator.collectives().abortAll(cause));
    }

    /** Lets the calls on open files end, while the rank can still communicate. */
    public void prepareToLeave(Duration limit) {
        for (CommunicatorState communicator : List.copyOf(open)) {
            if (communicator.beforeLeaving != null) {
                communicator.beforeLeaving.accept(limit);
            }
        }
    }

    /** Closes all communicators, the oldest first, so that a module's subgroups outlive it. */
    public void close(TuttiException cause) {
        while (!open.isEmpty()) {
            open.getFirst().close(cause);
        }
        scratch.close();
    }

    /** Returns the summary of its collectives that the rank sends as it leaves. All communicators must be closed. */
    public FinalLogs finalLogs() {
        return closedLogs().toFinalLogs();
    }

    ClosedLogs closedLogs() {
        if (closedLogs == null) {
            closedLogs = new ClosedLogs();
        }
        return closedLogs;
    }
}
