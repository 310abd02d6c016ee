package dev.tutti.runtime.collective;

import dev.tutti.TuttiException;
import dev.tutti.coll.Task;
import dev.tutti.runtime.progress.Driven;
import dev.tutti.runtime.progress.Engine;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.Operation;
import org.jspecify.annotations.Nullable;

/** A collective's task, as the engine drives it. */
public final class Run extends Operation<Run> implements Driven {
    private final Runs runs;
    private @Nullable Task task;
    private boolean persistent;
    private long ordinal;

    /** The only thread that can touch its buffers, if they are confined. */
    private @Nullable Thread owner;

    private long eventsSeen;
    private boolean driven;

    /** Whether the task's own code is on some thread's stack. It is then neither entered again nor closed. */
    private boolean inTask;

    Run(Engine engine, Runs runs) {
        super(engine);
        this.runs = runs;
    }

    void assign(Task prepared, boolean again, boolean confined) {
        task = prepared;
        persistent = again;
        owner = confined ? Thread.currentThread() : null;
    }

    long ordinal() {
        return ordinal;
    }

    boolean isPersistent() {
        return persistent;
    }

    void start(long number) {
        ordinal = number;
        begin();
        step(true);
        if (!ready() && !driven) {
            driven = true;
            engine.drive(this);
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
            runs.failedAt(ordinal, cause);
        }
    }

    @Override
    public String describe() {
        return task == null ? runs.describeWait() : task.awaited().orElseGet(runs::describeWait);
    }

    /** Ends it with a failure that the communicator knows of. */
    void fail(TuttiException cause) {
        runs.reached(ordinal);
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
                runs.failedAt(ordinal, Failures.of(e, "A coll module failed to close its task"));
            }
        }
    }

    boolean isReleased() {
        return task == null;
    }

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
                runs.forbidBlocking();
            }
            if (owner != null) {
                // Blocking code that an interposer starts late cannot take confined memory to another thread.
                runs.allowBlocking();
            }
            done = current.test();
        } catch (RuntimeException | Error e) {
            abort(Failures.of(e, "A coll module failed"));
        } finally {
            inTask = false;
            if (owner != null) {
                runs.forbidBlocking();
            }
        }
        if (done && !ready()) {
            end(null);
        }
        if (ready() && !persistent) {
            release();
        }
    }
}
