package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A window's access and exposure epochs: fence, post/start/complete/wait, and locks. The engine's lock is held in every
 * method.
 */
final class Epochs {
    /** How the open access epoch was opened, and so what ends it. */
    private enum Mode {
        NONE(null),
        FENCE(null),
        START("complete"),
        LOCK("unlock"),
        LOCK_ALL("unlockAll");

        /** The call that must end it before another epoch opens, if any. */
        final @Nullable String ending;

        Mode(@Nullable String ending) {
            this.ending = ending;
        }
    }

    private final WindowState state;
    private final List<Target> targets;
    private final WindowBarrier barrier;
    private Mode mode = Mode.NONE;
    private int locks;
    private List<Target> started = List.of();
    private @Nullable List<Target> posted;

    Epochs(WindowState state, List<Target> targets, WindowBarrier barrier) {
        this.state = state;
        this.targets = targets;
        this.barrier = barrier;
    }

    void fence(boolean opening) {
        checkNoEpoch("fence");
        flush(targets);
        barrier.pass("in a window's fence");
        mode = opening ? Mode.FENCE : Mode.NONE;
        setOpen(targets, opening);
    }

    /** Waits until no rank will access the window again. */
    void finish() {
        checkNoEpoch("free");
        flush(targets);
        barrier.pass("to free a window");
    }

    void post(List<Target> origins) {
        checkNotPosted("post");
        posted = origins;
        VarHandle.fullFence();
        origins.forEach(origin -> state.signal(origin.rank, RmaProtocol.POSTED, 0, 0));
    }

    void start(List<Target> group) {
        enter(Mode.START, "start");
        started = group;
        for (Target target : group) {
            state.await(() -> target.posts > 0, target.rank, "to post its window");
            target.posts--;
        }
        setOpen(group, true);
    }

    void complete() {
        expect(mode == Mode.START, "complete", "start");
        setOpen(started, false);
        flush(started);
        started.forEach(target -> state.signal(target.rank, RmaProtocol.COMPLETED, 0, 0));
        mode = Mode.NONE;
    }

    void await() {
        for (Target origin : posted("await")) {
            state.await(() -> origin.completions > 0, origin.rank, "to complete its accesses to a window");
            origin.completions--;
        }
        posted = null;
        VarHandle.fullFence();
    }

    boolean test() {
        List<Target> origins = posted("test");
        boolean over = state.test(() ->
                origins.stream().allMatch(origin -> origin.completions > 0 || state.departure(origin.rank) != null));
        if (over) {
            await();
        }
        return over;
    }

    void lock(Target target, Target.Lock lock) {
        if (mode == Mode.LOCK && target.lock != Target.Lock.NONE) {
            throw new TuttiException("lock: this rank has locked rank " + target.rank + " already. Call unlock first.");
        }
        state.checkPresent(target.rank);
        if (mode != Mode.LOCK) {
            enter(Mode.LOCK, "lock");
        }
        locks++;
        acquire(target, lock);
    }

    void unlock(Target target) {
        expect(mode == Mode.LOCK && target.granted, "unlock", "lock of rank " + target.rank);
        release(List.of(target));
        if (--locks == 0) {
            mode = Mode.NONE;
        }
    }

    // One after another: ranks that queued at all targets at once could each hold what the other waits for.
    void lockAll() {
        enter(Mode.LOCK_ALL, "lockAll");
        targets.forEach(target -> acquire(target, Target.Lock.SHARED));
    }

    void unlockAll() {
        expect(mode == Mode.LOCK_ALL, "unlockAll", "lockAll");
        release(targets);
        mode = Mode.NONE;
    }

    void flushAll(boolean locally) {
        expect(mode != Mode.NONE, locally ? "flushLocalAll" : "flushAll", "fence, start or lock");
        if (locally) {
            targets.stream().filter(target -> target.busy).forEach(target -> target.awaitEnd(target.last()));
        } else {
            flush(targets);
        }
    }

    /**
     * For a close: releases shared locks, and returns what else is unfinished, if anything. That must fail the window.
     */
    Optional<String> abandon() {
        for (Target target : targets) {
            if (target.lock == Target.Lock.EXCLUSIVE || (target.lock == Target.Lock.SHARED && !target.granted)) {
                return Optional.of("it had locked rank " + target.rank);
            }
            if (!target.refreshBusy()) {
                return Optional.of("its accesses to rank " + target.rank + " were not complete");
            }
        }
        targets.forEach(this::releaseLock);
        return Optional.empty();
    }

    private void flush(List<Target> some) {
        VarHandle.fullFence();
        long[] numbers = null;
        for (int i = 0; i < some.size(); i++) {
            if (some.get(i).busy) {
                numbers = numbers == null ? new long[some.size()] : numbers;
                numbers[i] = some.get(i).beginFlush();
            }
        }
        for (int i = 0; numbers != null && i < numbers.length; i++) {
            if (numbers[i] > 0) {
                some.get(i).awaitDone(numbers[i]);
            }
        }
    }

    private void acquire(Target target, Target.Lock lock) {
        boolean exclusive = lock == Target.Lock.EXCLUSIVE;
        target.lock = lock;
        target.granted = target.mapped != null && target.mapped.lock.tryAcquire(exclusive, false);
        if (!target.granted) {
            state.signal(target.rank, RmaProtocol.LOCK, exclusive ? 1 : 0, 0);
            // lockAll does not wait for a rank that has closed the window; only an access to that rank throws.
            state.await(
                    () -> target.granted || (mode == Mode.LOCK_ALL && state.departure(target.rank) != null),
                    target.rank,
                    "to grant the lock on its window");
            target.granted = true;
        }
        target.open = state.departure(target.rank) == null;
    }

    private void release(List<Target> locked) {
        setOpen(locked, false);
        flush(locked);
        locked.forEach(this::releaseLock);
    }

    private void releaseLock(Target target) {
        boolean exclusive = target.lock == Target.Lock.EXCLUSIVE;
        if (target.granted && state.departure(target.rank) == null) {
            if (target.mapped == null) {
                state.signal(target.rank, RmaProtocol.UNLOCK, exclusive ? 1 : 0, 0);
            } else if (target.mapped.lock.release(exclusive)) {
                state.signal(target.rank, RmaProtocol.UNLOCKED, 0, 0);
            }
        }
        target.lock = Target.Lock.NONE;
        target.granted = false;
    }

    private void enter(Mode next, String call) {
        checkNoAccess(call);
        if (mode == Mode.FENCE) {
            setOpen(targets, false);
        }
        mode = next;
    }

    private void setOpen(List<Target> some, boolean open) {
        for (Target target : some) {
            target.open = open && state.departure(target.rank) == null;
        }
    }

    private List<Target> posted(String call) {
        List<Target> origins = posted;
        expect(origins != null, call, "post");
        return Objects.requireNonNull(origins);
    }

    private void checkNoEpoch(String call) {
        checkNoAccess(call);
        checkNotPosted(call);
    }

    private void checkNoAccess(String call) {
        if (mode.ending != null) {
            throw new TuttiException(call + ": another epoch is open on the window. Call " + mode.ending + " first.");
        }
    }

    private void checkNotPosted(String call) {
        if (posted != null) {
            throw new TuttiException(call + ": the window is still posted. Call await first.");
        }
    }

    private static void expect(boolean open, String call, String opener) {
        if (!open) {
            throw new TuttiException(call + ": no " + opener + " has opened an epoch on the window.");
        }
    }
}
