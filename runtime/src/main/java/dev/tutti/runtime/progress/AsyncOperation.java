package dev.tutti.runtime.progress;

import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.ListNode;
import org.jspecify.annotations.Nullable;

/** Something under way that ends once, well or with a failure; it may then be used again. */
public abstract class AsyncOperation<T extends AsyncOperation<T>> extends ListNode<T> implements Awaited {
    protected final ProgressEngine engine;
    private boolean ended = true;

    /** Above 0 while it goes on in the background: 1 more than its {@link #age}. */
    private int unattended;

    private @Nullable TuttiException failure;
    private @Nullable Runnable listener;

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

    public final @Nullable TuttiException failure() {
        return failure;
    }

    /** Runs something, with the lock held, when it next ends. */
    public final void onEnd(Runnable action) {
        listener = action;
    }

    /** Lets it go on in the background, as the program's non-blocking call returns. */
    public final void continueInBackground() {
        if (!ended && unattended == 0) {
            unattended = 1;
            engine.countBackground(1);
        }
    }

    /** Returns whether a non-blocking call has returned, and left it unfinished. */
    public final boolean isInBackground() {
        return unattended != 0;
    }

    /** Returns how often this has been asked since it was left to the background, or 0 if it is not there. */
    final int age() {
        return unattended == 0 ? 0 : unattended++;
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
        if (unattended != 0) {
            unattended = 0;
            engine.countBackground(-1);
        }
        if (cause != null) {
            engine.noteFailure();
        }
        ended(cause);
        Runnable action = listener;
        if (action != null) {
            listener = null;
            action.run();
        }
    }

    /** Lets a subclass act on its end. */
    protected void ended(@Nullable TuttiException cause) {}
}
