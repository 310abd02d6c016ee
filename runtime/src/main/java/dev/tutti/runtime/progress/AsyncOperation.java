package dev.tutti.runtime.progress;

import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/**
 * A send, receive, collective or one-sided access that is in progress. It ends once, with success or a failure, and may
 * then be started again.
 */
public abstract class AsyncOperation<T extends AsyncOperation<T>> extends ListNode<T> implements Awaited {
    protected final ProgressEngine engine;
    private boolean ended = true;

    /** 0 unless it goes on in the background; then 1 more than the number of calls to {@link #age}. */
    private int backgroundAge;

    private @Nullable TuttiException failure;
    private @Nullable Runnable listener;

    /** Its index in the {@link CallCounters}. */
    public int operation = CallCounters.UNREPORTED;

    /** Tells a trace or a flight recording of the end of this run. */
    private @Nullable Runnable observer;

    protected AsyncOperation(ProgressEngine engine) {
        this.engine = engine;
    }

    /** Ends it now with a failure, unless it has ended, and lets go of its memory. */
    public abstract void abort(TuttiException cause);

    /** Ends it with no effect and no failure, if that is still possible. */
    public boolean cancel() {
        return false;
    }

    /** Returns whether its last run was ended by {@link #cancel}. */
    public boolean isCancelled() {
        return false;
    }

    /** Returns what it received. */
    public Status status() {
        return Status.EMPTY;
    }

    @Override
    public final boolean ready() {
        return ended;
    }

    @Override
    public final int operation() {
        return operation;
    }

    /** Runs something when the run that is about to start ends, before any listener. */
    public final void observe(@Nullable Runnable atEnd) {
        observer = atEnd;
    }

    public final @Nullable TuttiException failure() {
        return failure;
    }

    /** Runs something, with the lock held, when it next ends. */
    public final void onEnd(Runnable action) {
        listener = action;
    }

    /** Leaves it to the progress thread, as the program's non-blocking call returns. */
    public final void continueInBackground() {
        if (!ended && backgroundAge == 0) {
            backgroundAge = 1;
            engine.countBackground(1);
        }
    }

    /** Returns whether a non-blocking call has returned, and left it unfinished. */
    public final boolean isInBackground() {
        return backgroundAge != 0;
    }

    /**
     * Counts one more check for hangs that has found it in the background, and returns the count; 0 if it is not there.
     */
    final int age() {
        return backgroundAge == 0 ? 0 : backgroundAge++;
    }

    /** Waits for its end, and throws if it failed. A wait that is cut short aborts it. */
    public final void await() {
        if (!ended) {
            try {
                engine.await(this);
            } catch (TuttiException e) {
                abort(e);
            }
        }
        throwIfFailed();
    }

    public final void throwIfFailed() {
        if (failure != null) {
            throw Failures.here(failure);
        }
    }

    protected final void begin() {
        ended = false;
        failure = null;
    }

    @NotInlined
    protected final void end(@Nullable TuttiException cause) {
        unlink();
        ended = true;
        failure = cause;
        engine.noteEvent();
        if (backgroundAge != 0) {
            backgroundAge = 0;
            engine.countBackground(-1);
        }
        if (cause != null) {
            engine.noteFailure();
        }
        ended(cause);
        Runnable observing = observer;
        if (observing != null) {
            observer = null;
            observing.run();
        }
        Runnable action = listener;
        if (action != null) {
            listener = null;
            action.run();
        }
    }

    /** Lets a subclass act on its end. */
    protected void ended(@Nullable TuttiException cause) {}
}
