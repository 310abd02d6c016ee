package dev.tutti.launcher.signals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * SIGUSR1 and SIGUSR2, which the launcher passes on to the ranks.
 *
 * <p>Either would kill a JVM that has no handler, so ranks are started with both ignored, which a handler overrides.
 * {@code bin/tutti} does the same for the launcher and the agents. It also frees SIGUSR2, with which HotSpot would
 * otherwise suspend its threads.
 */
public final class UserSignals implements AutoCloseable {
    /** Signals belong to the whole process. Guarded by itself. */
    private static final List<SignalHandler> HANDLERS = new ArrayList<>();

    /** Starts a process. */
    public interface Starter {
        Process start() throws IOException;
    }

    private UserSignals() {}

    /** Until the result is closed, the action gets the name of each signal: {@code USR1} or {@code USR2}. */
    public static UserSignals handle(Consumer<String> action) {
        synchronized (HANDLERS) {
            HANDLERS.add(SignalHandler.install("USR1", action));
            HANDLERS.add(SignalHandler.install("USR2", action));
        }
        return new UserSignals();
    }

    /** A process can only inherit that a signal is ignored, so this one ignores them too while it starts the other. */
    static Process ignoredIn(Starter starter) throws IOException {
        synchronized (HANDLERS) {
            List<Runnable> resume = new ArrayList<>();
            for (SignalHandler handler : HANDLERS) {
                resume.add(handler.suspend());
            }
            try {
                return starter.start();
            } finally {
                resume.forEach(Runnable::run);
            }
        }
    }

    @Override
    public void close() {
        synchronized (HANDLERS) {
            HANDLERS.forEach(SignalHandler::close);
            HANDLERS.clear();
        }
    }
}
