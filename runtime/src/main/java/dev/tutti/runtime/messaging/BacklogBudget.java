package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The heap that a rank may spend on unexpected messages beyond its peers' credit: {@code job_backlog_limit}.
 *
 * <p>It is spent only while the rank itself waits, since what it waits for may be queued behind those messages. A rank
 * that computes leaves its senders blocked.
 */
final class BacklogBudget {
    /** How much is spent on bursts without delay, since a rendezvous costs several times what an eager message does. */
    static final long BURST_BYTES = 32 << 20;

    /** Senders are unblocked once nothing at all has moved for so long. */
    private static final long QUIET_MILLIS = 10;

    /** Or once one RTS has waited for so long, if other messages move or the program only tests. */
    private static final long OVERDUE_MILLIS = 250;

    private final ProgressEngine engine;
    private final IntrusiveList<RtsQueue> blocked = new IntrusiveList<>();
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

    void allocate(long bytes) {
        used += bytes;
    }

    void release(long bytes) {
        used -= bytes;
    }

    boolean allowsBurst() {
        return used < BURST_BYTES && engine.hasWaiters();
    }

    void addBlocked(RtsQueue queue) {
        if (!queue.isIn(blocked)) {
            blocked.add(queue);
        }
    }

    boolean hasBlockedSenders() {
        return !blocked.isEmpty();
    }

    /** Returns a queue whose sender stayed blocked at the last attempt, because the budget was used up. */
    @Nullable
    RtsQueue refused() {
        return refused;
    }

    /** Unblocks the senders that have waited long enough, and returns in how many milliseconds to call this again. */
    long unblockSenders(boolean aboutToSleep) {
        long now = System.nanoTime();
        if (events != engine.events()) {
            events = engine.events();
            quietSince = now;
        }
        boolean quiet = aboutToSleep && now - quietSince >= TimeUnit.MILLISECONDS.toNanos(QUIET_MILLIS);
        long again = Long.MAX_VALUE;
        refused = null;
        RtsQueue queue = blocked.first();
        while (queue != null) {
            RtsQueue next = queue.next();
            if (!queue.blocksSender()) {
                queue.unlink();
            } else if ((queue.blockedFor(now) >= TimeUnit.MILLISECONDS.toNanos(OVERDUE_MILLIS) || quiet)
                    && !queue.unblockSender()) {
                refused = queue;
            } else {
                again = QUIET_MILLIS;
            }
            queue = next;
        }
        return again;
    }
}
