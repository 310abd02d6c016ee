package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import org.jspecify.annotations.Nullable;

/**
 * What this rank knows of one rank of a window, which may be itself. The engine's lock guards all fields that are
 * neither final nor volatile.
 */
final class Target {
    /** How many accesses may be under way before the program has to wait. */
    private static final int BACKLOG = 1024;

    enum Lock {
        NONE,
        SHARED,
        EXCLUSIVE
    }

    final int rank;
    final int unit;
    final AddressRange range;
    final @Nullable MappedMemory mapped;
    final OutgoingRequests requests;

    /** Whether it may be accessed now: an epoch to it is open, it is present and the window is usable. */
    volatile boolean open;

    /** Whether any operation to it is not known to be done. */
    volatile boolean busy;

    /** The lock that this rank has asked for on it. {@link #granted} says whether it holds that lock yet. */
    Lock lock = Lock.NONE;

    boolean granted;

    /** Its posts and its completions that this rank has not yet consumed. */
    int posts;

    int completions;

    private final WindowState state;
    private final @Nullable RdmaAccess device;
    private long operations;

    Target(
            WindowState state,
            SendRetries retries,
            int rank,
            int unit,
            AddressRange range,
            @Nullable MappedMemory mapped,
            @Nullable RdmaAccess device) {
        this.device = device;
        this.state = state;
        this.rank = rank;
        this.unit = unit;
        this.range = range;
        this.mapped = mapped;
        requests = new OutgoingRequests(state, retries, rank);
    }

    /** Starts an operation that lies in that range. */
    void start(RmaOperation operation, AddressRange within) {
        busy = true;
        operation.start(++operations);
        if (device == null || !device.offer(operation, within)) {
            requests.add(operation);
        }
    }

    /** Waits if too many accesses are under way, so that a loop of them takes bounded memory. */
    void throttle() {
        long old = operations - BACKLOG;
        if (!haveEnded(old)) {
            awaitEnd(old + BACKLOG / 2);
        }
    }

    /** Returns the number of the last operation. */
    long last() {
        return operations;
    }

    /** Begins a flush, and returns the number to {@link #awaitDone}. */
    long beginFlush() {
        if (requests.needsProbe()) {
            start(RmaOperation.probe(state, rank), AddressRange.EMPTY);
        }
        return operations;
    }

    void awaitEnd(long number) {
        state.awaitAccesses(() -> haveEnded(number), rank, "to serve accesses to its window");
    }

    void awaitDone(long number) {
        state.awaitAccesses(() -> areDone(number), rank, "to complete accesses to its window");
        refreshBusy();
    }

    /** Updates {@link #busy}, and returns whether all operations are done at the target. */
    boolean refreshBusy() {
        boolean done = areDone(operations);
        busy = !done;
        return done;
    }

    void abort(TuttiException cause) {
        open = false;
        requests.abort(cause);
        if (device != null) {
            device.abort(cause);
        }
    }

    private boolean haveEnded(long number) {
        return requests.haveEnded(number) && (device == null || device.areDone(number));
    }

    private boolean areDone(long number) {
        return requests.areDone(number) && (device == null || device.areDone(number));
    }
}
