package dev.tutti.runtime.collective;

import dev.tutti.TuttiException;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.CallCounters;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One collective call in progress: it starts the module's task, and tests it in each round until it is done. */
public final class CollectiveOperation extends AsyncOperation<CollectiveOperation> implements ProgressCallback {
    private final CollectiveQueue queue;
    private @Nullable Task task;
    private boolean persistent;
    private long ordinal;
    private long number;

    /** The only thread that can touch its buffers, if they are confined. */
    private @Nullable Thread owner;

    /** The larger of its send and receive buffers, and its number among the program's calls on the communicator. */
    long bytes;

    long call;

    /** What carries it out, if a flight recording ran when it was prepared. */
    CollectiveEvents.@Nullable Choice choice;

    private long eventsSeen;
    private boolean registered;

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
        CallCounters counters = engine.counters;
        counters.calls[operation]++;
        counters.bytes[operation] += bytes;
        if (counters.recordedJob != null && operation != CallCounters.UNREPORTED) {
            queue.events().begin(this);
        }
        begin();
        step(true);
        if (!ready() && !registered) {
            registered = true;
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
        registered = !ready();
        return registered;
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
    public void addDependencies(List<WaitDependency> dependencies) {
        dependencies.add(queue.dependency());
    }

    /** Ends it with a failure for which the communicator has been revoked already. */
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

    /** Tests the task, after starting it if {@code first}. A task that has ended is closed, unless it is persistent. */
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
            // Confined memory cannot go to another thread, so blocking code that an interposer starts late runs on this
            // one.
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
