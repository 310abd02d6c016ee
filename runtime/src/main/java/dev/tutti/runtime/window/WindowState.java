package dev.tutti.runtime.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whether a window has failed or been closed, and which of its ranks have left it. Every wait of the window goes
 * through here, so that it ends when either happens.
 */
final class WindowState {
    private static final byte[] NO_PAYLOAD = {};

    final ProgressEngine engine;
    final ActiveMessagePort port;
    final int rank;
    private final @Nullable TuttiException[] departures;
    private Consumer<TuttiException> onEnd = _ -> {};
    private @Nullable TuttiException end;

    WindowState(ProgressEngine engine, ActiveMessagePort port, int rank, int size) {
        this.engine = engine;
        this.port = port;
        this.rank = rank;
        departures = new TuttiException[size];
    }

    void onEnd(Consumer<TuttiException> action) {
        onEnd = action;
    }

    boolean hasEnded() {
        return end != null;
    }

    /** Returns why a rank serves the window no more, or null if it does. */
    @Nullable
    TuttiException departure(int peer) {
        return departures[peer];
    }

    void departed(int peer, TuttiException cause) {
        if (departures[peer] == null) {
            departures[peer] = cause;
        }
    }

    void checkNotFailed() {
        engine.checkRunning();
        if (end != null) {
            throw Failures.here(end);
        }
    }

    void checkPresent(int peer) {
        TuttiException departure = departures[peer];
        if (departure != null) {
            throw Failures.here(departure);
        }
    }

    void signal(int peer, int kind, int detail, long value) {
        port.signal(peer, kind, detail, value, NO_PAYLOAD);
    }

    /**
     * Waits for a peer's signal, and fails the window if the wait ends early or that rank departs.
     *
     * @param what continues the sentence "Rank 3 waited for rank 1 ..."
     */
    void await(BooleanSupplier done, int peer, String what) {
        await(done, peer, what, true);
    }

    /** Waits in the same way for accesses, which a device may complete while no rank does anything. */
    void awaitAccesses(BooleanSupplier done, int peer, String what) {
        await(done, peer, what, false);
    }

    private void await(BooleanSupplier done, int peer, String what, boolean bySignal) {
        port.push();
        try {
            engine.await(new Wait(() -> done.getAsBoolean() || departures[peer] != null, peer, what, bySignal));
            if (end == null && !done.getAsBoolean()) {
                checkPresent(peer);
            }
        } catch (TuttiException e) {
            fail(e);
            port.push();
            throw e;
        }
        checkNotFailed();
    }

    /** Makes progress without waiting, and returns whether something is done. */
    boolean test(BooleanSupplier done) {
        boolean over = engine.test(new Wait(done, rank, "", false));
        checkNotFailed();
        return over;
    }

    /** Fails the window on every rank. */
    void fail(TuttiException cause) {
        if (end != null) {
            return;
        }
        int gone = cause instanceof RankFailedException loss ? port.numbers().rankOf(loss.rank()) : -1;
        boolean lost = gone >= 0;
        int failedRank = lost ? gone : port.jobRank(rank);
        String reason = lost
                ? String.valueOf(cause.getMessage())
                : "The window has failed on rank " + rank + ": " + cause.getMessage();
        signalOthers(RmaProtocol.FAILED, failedRank, lost ? 1 : 0, reason.getBytes(UTF_8));
        end(cause);
    }

    /** Called when another rank reports that it has {@linkplain #fail failed} the window. */
    void failedElsewhere(int failedRank, boolean lost, byte[] reason) {
        String message = new String(reason, UTF_8);
        int number = port.numbers().number(failedRank);
        end(lost ? new RankFailedException(number, message) : new CommunicatorFailedException(number, message));
    }

    /** Ends the window here, and lets the others go on without this rank. */
    void leave(TuttiException cause) {
        if (end == null) {
            signalOthers(RmaProtocol.CLOSED, 0, 0, NO_PAYLOAD);
            end(cause);
        }
    }

    /** Ends the window here, and tells nobody: for when all ranks know. */
    void end(TuttiException cause) {
        if (end == null) {
            end = cause;
            onEnd.accept(cause);
            engine.noteEvent();
        }
    }

    private void signalOthers(int kind, int detail, long value, byte[] payload) {
        for (int peer = 0; peer < departures.length; peer++) {
            if (peer != rank && departures[peer] == null) {
                port.signal(peer, kind, detail, value, payload);
            }
        }
    }

    private final class Wait implements Awaited {
        private final BooleanSupplier over;
        private final int peer;
        private final String what;
        private final boolean bySignal;

        Wait(BooleanSupplier over, int peer, String what, boolean bySignal) {
            this.over = over;
            this.peer = peer;
            this.what = what;
            this.bySignal = bySignal;
        }

        @Override
        public boolean ready() {
            return end != null || over.getAsBoolean();
        }

        @Override
        public String describe() {
            return "rank " + peer + " " + what;
        }

        @Override
        public void addDependencies(List<WaitDependency> dependencies) {
            dependencies.add(bySignal ? WaitDependency.signalFrom(port.jobRank(peer)) : WaitDependency.other());
        }
    }
}
