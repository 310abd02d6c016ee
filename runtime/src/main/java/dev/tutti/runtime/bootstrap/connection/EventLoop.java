package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread that does all the socket I/O of a state machine, and gives it its ticks. Other threads only queue work on
 * a {@link ControlChannel}. No socket blocks, so a stopped peer holds up nobody.
 */
public final class EventLoop implements Runnable, Consumer<SelectionKey> {
    /** Called on the loop's thread. */
    public interface Owner {
        /** Called after each batch of events. Returns in how many milliseconds to call again at the latest. */
        long tick();

        /** The program has filled the heap, so the loop cannot read. This must not allocate. */
        void outOfMemory();
    }

    /** How long to wait for the program to free some of a full heap. */
    private static final long FULL_HEAP_MILLIS = 50;

    private final Owner owner;
    private final Selector selector;
    private final Thread thread;

    /** The channels that have something to connect, write or close, in the order of asking. Guarded by itself. */
    private final ArrayDeque<ControlChannel> pending = new ArrayDeque<>();

    private volatile boolean stopping;
    private boolean interruptedByFullHeap;
    private long untilTick = 1;

    public EventLoop(String name, Owner owner) {
        this.owner = owner;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new TuttiException("Cannot open a selector: " + e.getMessage(), e);
        }
        thread = Thread.ofPlatform().daemon().name(name).unstarted(this);
    }

    public static void closeQuietly(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException _) {
            // Its descriptor is released either way.
        }
    }

    public void start() {
        thread.start();
    }

    /** Has the thread write what is queued, as far as the sockets take it, close them all, and end. */
    public void stop() {
        stopping = true;
        selector.wakeup();
    }

    /** Waits for the thread to end by itself, for at most so long. */
    public void await(long millis) {
        Threads.join(thread, millis);
    }

    /** Stops the loop, whether or not it has been started, and waits for that. */
    public void close() {
        stop();
        Threads.join(thread);
        if (selector.isOpen()) {
            release();
        }
    }

    /** Runs {@code action} whenever the socket is ready. The loop closes the socket when it ends. */
    public SelectionKey register(SelectableChannel socket, int operations, Runnable action) throws IOException {
        return socket.configureBlocking(false).register(selector, operations, action);
    }

    /** Has the loop call {@link ControlChannel#service}. Any thread may call this. */
    void schedule(ControlChannel channel) {
        synchronized (pending) {
            if (channel.scheduled) {
                return;
            }
            pending.add(channel);
            channel.scheduled = true;
        }
        if (Thread.currentThread() != thread) {
            selector.wakeup();
        }
    }

    @Override
    public void run() {
        try {
            while (!stopping) {
                try {
                    turn(Long.MAX_VALUE);
                } catch (OutOfMemoryError _) {
                    interruptedByFullHeap = true;
                    awaitMemory();
                }
            }
            servicePending();
        } finally {
            release();
        }
    }

    /** Handles one batch of events, waiting at most so long for it. Before {@link #start}, the caller may do this. */
    void turn(long millis) {
        // A channel that fails at once is an event too, and the owner must see it before the loop sleeps.
        boolean busy = servicePending() || interruptedByFullHeap;
        try {
            if (interruptedByFullHeap) {
                redeliver();
            }
            long wait = Math.min(millis, untilTick);
            int _ = busy || wait <= 0 ? selector.selectNow(this) : selector.select(this, wait);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        untilTick = owner.tick();
    }

    @Override
    public void accept(SelectionKey key) {
        if (key.isValid()) {
            ((Runnable) key.attachment()).run();
        }
    }

    /** Does what has been queued, and returns whether any channel has ended or come to be connected. */
    boolean servicePending() {
        boolean changed = false;
        while (true) {
            ControlChannel channel;
            synchronized (pending) {
                channel = pending.poll();
                if (channel == null) {
                    return changed;
                }
                channel.scheduled = false;
            }
            try {
                changed |= channel.service();
            } catch (OutOfMemoryError e) {
                schedule(channel);
                throw e;
            }
        }
    }

    /** A message that could not be handled is still in its channel, though the socket may have no more to read. */
    private void redeliver() {
        for (SelectionKey key : selector.keys().toArray(new SelectionKey[0])) {
            accept(key);
        }
        interruptedByFullHeap = false;
    }

    /** Keeps up the heartbeat, which needs no memory. */
    private void awaitMemory() {
        Threads.pause(FULL_HEAP_MILLIS);
        try {
            owner.outOfMemory();
            long _ = owner.tick();
        } catch (OutOfMemoryError _) {
            // The next turn tries again.
        }
    }

    private void release() {
        for (SelectionKey key : selector.keys()) {
            closeQuietly(key.channel());
        }
        closeQuietly(selector);
    }
}
