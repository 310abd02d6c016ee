package dev.tutti.runtime.collective;

import dev.tutti.TuttiException;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A collective's task, as the engine drives it. */
public final class CollectiveOperation extends AsyncOperation<CollectiveOperation> implements ProgressCallback {
    private final CollectiveQueue queue;
    private @Nullable Task task;
    private boolean persistent;
    private long ordinal;
    private long number;

    /** The only thread that can touch its buffers, if they are confined. */
    private @Nullable Thread owner;

    private long eventsSeen;
    private boolean driven;

    /** Whether the task's own code is on some thread's stack. It is then neither entered again nor closed. */
    private boolean inTask;

    CollectiveOperation(ProgressEngine engine, CollectiveQueue queue) {
        super(engine);
        this.queue = queue;
    }

    void assign(Task prepared, long numberInLog, boolean isPersistent, boolean confined) {
        number = numberInLog;
        task = prepared;
        persistent = isPersistent;
        owner = confined ? Thread.currentThread() : null;
    }

    /** Returns its call's number in the {@link CollectiveLog}. */
    public long number() {
        return number;
    }

    long ordinal() {
        return ordinal;
    }

    public boolean isPersistent() {
        return persistent;
    }

    boolean isReleased() {
        return task == null;
    }

    void start(long startOrdinal) {
        ordinal = startOrdinal;
        begin();
        step(true);
        if (!ready() && !driven) {
            driven = true;
            engine.register(this);
        }
    }

    @Override
    public boolean advance() {
        if (!ready() && !inTask) {
            if (owner == null || owner == Thread.currentThread()) {
                step(false);
            } else if (eventsSeen != engine.events()) {
                eventsSeen = engine.events();
                engine.wakeAll();
            }
        }
        driven = !ready();
        return driven;
    }

    @Override
    public boolean needsItsThread() {
        return owner != null;
    }

    @Override
    public void abort(TuttiException cause) {
        if (!ready()) {
            fail(cause);
            queue.failFrom(ordinal, cause);
        }
    }

    @Override
    public String describe() {
        return task == null ? queue.describeWait() : task.awaited().orElseGet(queue::describeWait);
    }

    @Override
    public void addDependencies(List<WaitDependency> needs) {
        needs.add(queue.need());
    }

    /** Ends it with a failure that the communicator knows of. */
    void fail(TuttiException cause) {
        queue.reached(ordinal);
        end(cause);
        release();
    }

    /** Closes the task, now or as soon as its code has returned. */
    void release() {
        persistent = false;
        Task closing = task;
        if (closing != null && !inTask) {
            task = null;
            try {
                closing.close();
            } catch (RuntimeException | Error e) {
                queue.failFrom(ordinal, Failures.of(e, "A coll module failed to close its task"));
            }
        }
    }

    /** Starts the task or not, tests it, and closes it at the end of its last run. */
    @NotInlined
    private void step(boolean first) {
        Task current = task;
        if (current == null) {
            return;
        }
        boolean done = false;
        inTask = true;
        try {
            if (first) {
                current.start();
            }
            // Blocking code that an interposer starts late cannot take confined memory to another thread.
            queue.mayBlock(owner != null);
            done = current.test();
        } catch (RuntimeException | Error e) {
            abort(Failures.of(e, "A coll module failed"));
        } finally {
            inTask = false;
            queue.mayBlock(false);
        }
        if (done && !ready()) {
            end(null);
        }
        if (ready() && !persistent) {
            release();
        }
    }
}
