package dev.tutti.launcher.signals;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The signals that ask the launcher to stop its job: SIGINT, SIGTERM and SIGHUP. */
public final class StopSignals implements AutoCloseable {
    /** One request may come as two signals: {@code timeout} sends one to its child, and one to its process group. */
    static final long SAME_REQUEST_NANOS = 100_000_000;

    private static final int SIGNALLED = 128;

    private final Runnable whenFirst;
    private final LongSupplier clock;
    private final List<SignalHandler> handlers = new ArrayList<>();

    /** Guarded by this, as are the next two. */
    private @Nullable String first;

    private long firstAt;
    private boolean repeated;

    StopSignals(Runnable whenFirst, LongSupplier clock) {
        this.whenFirst = whenFirst;
        this.clock = clock;
    }

    /** Until the result is closed, these signals do not end the JVM. */
    public static StopSignals handle(Runnable whenFirst) {
        StopSignals signals = new StopSignals(whenFirst, System::nanoTime);
        for (String name : List.of("INT", "TERM", "HUP")) {
            signals.handlers.add(SignalHandler.install(name, signals::onSignal));
        }
        return signals;
    }

    public synchronized boolean received() {
        return first != null;
    }

    public synchronized boolean wasCtrlC() {
        return "INT".equals(first);
    }

    /** Returns whether a second request has come, which asks not to wait for anything. */
    public synchronized boolean repeated() {
        return repeated;
    }

    /** Returns the exit status for the first signal, or the given one if none has come. */
    public synchronized int statusOr(int status) {
        return first == null ? status : SIGNALLED + SignalHandler.number(first);
    }

    @Override
    public void close() {
        handlers.forEach(SignalHandler::close);
    }

    synchronized void onSignal(String name) {
        if (first == null) {
            first = name;
            firstAt = clock.getAsLong();
            whenFirst.run();
        } else if (!name.equals("HUP")) {
            // A terminal that closes is no reason to cut a checkpoint short.
            repeated |= clock.getAsLong() - firstAt >= SAME_REQUEST_NANOS;
        }
    }
}
