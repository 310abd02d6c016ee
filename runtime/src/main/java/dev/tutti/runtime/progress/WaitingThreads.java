package dev.tutti.runtime.progress;

import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's threads that wait without the lock, in the leader/followers pattern. The leader sleeps in the selector, and
 * so is woken by the transports. A follower is woken when its wait is over, or when it has to lead.
 */
final class WaitingThreads {
    /** The longest sleep, and so how late a timeout can be. */
    private static final long TICK_MILLIS = 200;

    /** How often a follower looks for what the leader cannot see for it, such as a flag for a task in confined memory. */
    private static final long POLL_MILLIS = 1;

    private static final int YIELDS_PER_PARK = 32;
    private static final long PARK_NANOS = 50_000;

    /** Not a record, whose first hashCode would make the JVM link method handles while the rank's lock is held. */
    private static final class Follower {
        final Awaited awaited;
        final Condition wake;
        final Thread thread = Thread.currentThread();
        final long begun;
        boolean listed;

        Follower(Awaited awaited, long begun, Condition wake) {
            this.begun = begun;
            this.awaited = awaited;
            this.wake = wake;
        }
    }

    private final ReentrantLock lock;
    private final Selector selector;
    private final SequencedSet<Follower> followers = new LinkedHashSet<>();
    private @Nullable Awaited leader;
    private @Nullable Thread leaderThread;
    private long leaderBegun;
    private boolean leaderListed;
    private int count;
    private int yields;

    WaitingThreads(ReentrantLock lock, Selector selector) {
        this.lock = lock;
        this.selector = selector;
    }

    boolean any() {
        return count > 0;
    }

    /** Sleeps unless {@code lastPoll}, which runs once the transports are armed, finds something to do. */
    void sleep(Awaited awaited, long waitBegun, MessagePoller poller, BooleanSupplier lastPoll) {
        if (leader != null) {
            // This thread may have started a send that the leader's sleep does not watch yet.
            selector.wakeup();
            if (!awaited.needsItsThread() || !lastPoll.getAsBoolean()) {
                follow(awaited, waitBegun);
            }
            return;
        }
        long millis = Math.min(TICK_MILLIS, poller.arm());
        long begun = System.nanoTime();
        try {
            if (millis > 0 && !lastPoll.getAsBoolean()) {
                lead(awaited, waitBegun, millis);
            }
        } finally {
            poller.disarm();
        }
        if (System.nanoTime() - begun > TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS / 2)) {
            poller.checkStrayMessages();
        }
    }

    /** Waits while another thread leads, or is about to take the lock. */
    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    void follow(Awaited awaited, long begun) {
        Follower follower = new Follower(awaited, begun, lock.newCondition());
        followers.add(follower);
        count++;
        try {
            // The caller looks again either way.
            boolean _ =
                    follower.wake.await(awaited.needsItsThread() ? POLL_MILLIS : TICK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            count--;
            followers.remove(follower);
        }
    }

    /** Lets the threads that can run now have the lock and the processor. */
    @SuppressWarnings("ThreadPriorityCheck") // Parking each time would slow a loop of tests.
    void giveWay() {
        // A virtual thread that only yields can keep its carrier from one that a timer or a socket has woken.
        boolean parks = Thread.currentThread().isVirtual() && ++yields % YIELDS_PER_PARK == 0;
        withoutLock(parks ? () -> LockSupport.parkNanos(PARK_NANOS) : Thread::yield);
    }

    /** Runs something without the lock, while the thread still counts as one that waits. */
    void whileListed(Awaited awaited, long begun, Runnable action) {
        Follower follower = new Follower(awaited, begun, lock.newCondition());
        followers.add(follower);
        count++;
        try {
            withoutLock(action);
        } finally {
            count--;
            followers.remove(follower);
        }
    }

    /** Returns the threads that wait, which gave up the lock only to sleep here. */
    List<Waiter> list() {
        List<Waiter> waiters = new ArrayList<>();
        if (leader != null && leaderThread != null) {
            waiters.add(new Waiter(leaderThread, leader, leaderBegun, !leaderListed));
            leaderListed = true;
        }
        for (Follower follower : followers) {
            waiters.add(new Waiter(follower.thread, follower.awaited, follower.begun, !follower.listed));
            follower.listed = true;
        }
        return waiters;
    }

    List<Awaited> awaited() {
        List<Awaited> all = new ArrayList<>();
        if (leader != null) {
            all.add(leader);
        }
        followers.forEach(follower -> all.add(follower.awaited));
        return all;
    }

    /** Lets other threads have the lock for a moment. */
    void pause() {
        withoutLock(() -> Threads.pause(1));
    }

    @NotInlined
    void wakeThoseReady() {
        if (leader != null && leader.ready()) {
            selector.wakeup();
        }
        for (Follower follower : followers) {
            if (follower.awaited.ready()) {
                follower.wake.signal();
            }
        }
    }

    /** Wakes a thread to make progress in place of the one that is leaving the library. */
    @NotInlined
    void handOver() {
        wakeThoseReady();
        if (leader != null) {
            selector.wakeup();
        } else {
            followers.getFirst().wake.signal();
        }
    }

    void wakeAll() {
        if (leader != null) {
            selector.wakeup();
        }
        followers.forEach(follower -> follower.wake.signal());
    }

    private void lead(Awaited awaited, long begun, long millis) {
        wakeThoseReady();
        leader = awaited;
        leaderThread = Thread.currentThread();
        leaderBegun = begun;
        leaderListed = false;
        count++;
        try {
            withoutLock(() -> select(millis));
        } finally {
            count--;
            leader = null;
            leaderThread = null;
        }
    }

    private void select(long millis) {
        try {
            selector.select(_ -> {}, millis);
        } catch (IOException e) {
            throw new TuttiException("Cannot wait for messages: " + e.getMessage(), e);
        }
    }

    private void withoutLock(Runnable action) {
        int holds = lock.getHoldCount();
        for (int i = 0; i < holds; i++) {
            lock.unlock();
        }
        try {
            action.run();
        } finally {
            for (int i = 0; i < holds; i++) {
                lock.lock();
            }
        }
    }
}
