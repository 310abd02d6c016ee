package dev.tutti.transport.verbs;

import dev.tutti.transport.verbs.ibv.EventChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/** A selector cannot watch a completion channel, so this thread does, and passes each event on through a pipe. */
final class CompletionWatcher {
    private static final int TICK_MILLIS = 50;

    private final EventChannel events;
    private final Pipe pipe = Pipe.open();
    private final ByteBuffer wakeUps = ByteBuffer.allocate(64);
    private final Thread thread;
    private volatile boolean ticking;
    private volatile boolean stopped;

    CompletionWatcher(EventChannel events, int rank) throws IOException {
        this.events = events;
        pipe.source().configureBlocking(false);
        pipe.sink().configureBlocking(false);
        thread = Thread.ofPlatform().daemon().name("tutti-verbs-" + rank).start(this::run);
    }

    /** Forgets earlier events, and has later ones wake the selector. */
    void register(Selector selector) {
        try {
            if (!pipe.source().isRegistered()) {
                pipe.source().register(selector, SelectionKey.OP_READ);
            }
            int read;
            do {
                read = pipe.source().read(wakeUps.clear());
            } while (read == wakeUps.capacity());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Says whether the rank must also wake now and then, for a timer. */
    void tick(boolean wanted) {
        if (wanted != ticking) {
            ticking = wanted;
            events.interrupt();
        }
    }

    void close() {
        stopped = true;
        events.interrupt();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        ByteBuffer wakeUp = ByteBuffer.allocateDirect(1);
        try (Pipe.SourceChannel _ = pipe.source();
                Pipe.SinkChannel sink = pipe.sink()) {
            while (!stopped) {
                if (events.await(ticking ? TICK_MILLIS : -1) || ticking) {
                    sink.write(wakeUp.clear());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
