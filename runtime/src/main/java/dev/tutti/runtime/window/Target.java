package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import org.jspecify.annotations.Nullable;

/** What this rank knows of one rank of a window, itself included. All but the final and volatile is the engine's. */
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
    final AddressRange extent;
    final @Nullable MappedMemory mapped;
    final OutgoingRequests requests;

    /** Whether it may be accessed now: an epoch to it is open, it is present and the window is sound. */
    volatile boolean open;

    /** Whether any transfer to it is not known to be done. */
    volatile boolean busy;

    /** The lock that this rank holds on it or has asked for, and which of the two. */
    Lock lock = Lock.NONE;

    boolean granted;

    /** Its posts and its completions that this rank has not yet consumed. */
    int posts;

    int completions;

    private final WindowState fate;
    private final @Nullable RdmaAccess device;
    private long transfers;

    Target(
            WindowState fate,
            SendRetries pump,
            int rank,
            int unit,
            AddressRange extent,
            @Nullable MappedMemory mapped,
            @Nullable RdmaAccess device) {
        this.device = device;
        this.fate = fate;
        this.rank = rank;
        this.unit = unit;
        this.extent = extent;
        this.mapped = mapped;
        requests = new OutgoingRequests(fate, pump, rank);
    }

    /** Starts a transfer that lies in that extent. */
    void start(RmaOperation transfer, AddressRange within) {
        busy = true;
        transfer.start(++transfers);
        if (device == null || !device.offer(transfer, within)) {
            requests.add(transfer);
        }
    }

    /** Waits if too many accesses are under way, so that a loop of them takes bounded memory. */
    void throttle() {
        long old = transfers - BACKLOG;
        if (!haveEnded(old)) {
            awaitEnd(old + BACKLOG / 2);
        }
    }

    /** Returns the number of the last transfer. */
    long last() {
        return transfers;
    }

    /** Begins a flush, and returns the number to {@link #awaitDone}. */
    long beginFlush() {
        if (requests.needsProbe()) {
            start(RmaOperation.probe(fate, rank), AddressRange.EMPTY);
        }
        return transfers;
    }

    void awaitEnd(long number) {
        fate.await(() -> haveEnded(number), rank, "to serve accesses to its window");
    }

    void awaitDone(long number) {
        fate.await(() -> areDone(number), rank, "to complete accesses to its window");
        settle();
    }

    /** Notes whether all transfers are done, and returns it. */
    boolean settle() {
        boolean done = areDone(transfers);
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
