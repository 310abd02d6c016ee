package dev.tutti.runtime.status;

import dev.tutti.runtime.progress.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a task after each request, once for all that came meanwhile, on a thread that ends when none is left. */
final class OnDemandThread {
    private final String name;
    private final Runnable task;
    private @Nullable Thread thread;
    private boolean running;
    private boolean requested;
    private boolean closed;

    OnDemandThread(String name, Runnable task) {
        this.name = name;
        this.task = task;
    }

    synchronized void request() {
        requested = true;
        if (!running && !closed) {
            thread = Thread.ofPlatform().daemon().name(name).start(this::run);
            running = true;
        }
    }

    void close() {
        Thread last;
        synchronized (this) {
            closed = true;
            last = thread;
        }
        if (last != null) {
            last.interrupt();
            Threads.join(last);
        }
    }

    private void run() {
        while (takeRequest()) {
            try {
                task.run();
            } catch (OutOfMemoryError _) {
                // The program may recover, and a rank that still waits asks again.
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(OnDemandThread.class).warn("Cannot compare what the ranks are doing.", e);
            }
        }
    }

    private synchronized boolean takeRequest() {
        running = requested && !closed;
        requested = false;
        return running;
    }
}
