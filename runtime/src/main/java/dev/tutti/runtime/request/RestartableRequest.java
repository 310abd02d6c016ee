package dev.tutti.runtime.request;

import dev.tutti.PersistentRequest;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A persistent request: the program's handle on an operation that it can start again. */
public final class RestartableRequest extends OperationRequest implements PersistentRequest {
    private final Runnable start;
    private final Runnable release;
    private final Supplier<@Nullable Runnable> guard;

    /** {@code start}, {@code release} and {@code guard} all run under the engine's lock. */
    public RestartableRequest(
            ProgressEngine engine,
            AsyncOperation<?> operation,
            Runnable start,
            Runnable release,
            Supplier<@Nullable Runnable> guard) {
        super(engine, operation);
        this.start = start;
        this.release = release;
        this.guard = guard;
        awaited = true;
    }

    @Override
    @NotInlined
    public PersistentRequest start() {
        engine.enter();
        try {
            Runnable next = guard.get();
            start.run();
            guardedBy(next);
            awaited = false;
            future = null;
            if (place != null) {
                place.update();
            }
            return this;
        } finally {
            engine.exit();
        }
    }

    @Override
    public void close() {
        engine.enter();
        try {
            release.run();
        } finally {
            engine.exit();
        }
    }
}
