package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The heap that a rank spends on unexpected messages beyond its peers' credit, and when it does: only while it waits
 * itself, since what it waits for may be behind those messages. A rank that computes keeps its senders waiting.
 */
final class BacklogBudget {
    /** How much is spent on bursts without delay: an offered message costs several times what an eager one does. */
    static final long AT_ONCE = 32 << 20;

    /** How long nothing at all must have moved. */
    private static final long QUIET_MILLIS = 10;

    /** How long one offer must have waited, if other messages move or the program only tests. */
    private static final long OVERDUE_MILLIS = 250;

    private final ProgressEngine engine;
    private final IntrusiveList<RtsQueue> wanting = new IntrusiveList<>();
    private long limit;
    private long used;
    private long events;
    private long quietSince;
    private @Nullable RtsQueue refused;

    BacklogBudget(ProgressEngine engine) {
        this.engine = engine;
    }

    long limit() {
        return limit;
    }

    void limit(long bytes) {
        limit = bytes;
    }

    long left() {
        return limit - used;
    }

    void take(long bytes) {
        used += bytes;
    }

    void giveBack(long bytes) {
        used -= bytes;
    }

    boolean relievesAtOnce() {
        return used < AT_ONCE && engine.hasWaiters();
    }

    void wantedBy(RtsQueue offers) {
        if (!offers.isIn(wanting)) {
            wanting.add(offers);
        }
    }

    boolean isWanted() {
        return !wanting.isEmpty();
    }

    /** Returns the offers for which the last review had nothing left. */
    @Nullable
    RtsQueue refused() {
        return refused;
    }

    /** Relieves the peers that are due, for a rank that waits. Returns in how many milliseconds to come again. */
    long review(boolean aboutToSleep) {
        long now = System.nanoTime();
        if (events != engine.events()) {
            events = engine.events();
            quietSince = now;
        }
        boolean quiet = aboutToSleep && now - quietSince >= TimeUnit.MILLISECONDS.toNanos(QUIET_MILLIS);
        long again = Long.MAX_VALUE;
        refused = null;
        RtsQueue offers = wanting.first();
        while (offers != null) {
            RtsQueue next = offers.next();
            if (!offers.holdUpPeer()) {
                offers.unlink();
            } else if ((offers.heldUpFor(now) >= TimeUnit.MILLISECONDS.toNanos(OVERDUE_MILLIS) || quiet)
                    && !offers.relieve()) {
                refused = offers;
            } else {
                again = QUIET_MILLIS;
            }
            offers = next;
        }
        return again;
    }
}
