package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank's open windows. */
public final class Windows {
    private static final long MOST_BYTES = 1L << 60;

    final ProgressEngine engine;
    final MessageLayer messages;
    final Set<RankWindow> open = new LinkedHashSet<>();

    @SuppressWarnings("ThreadLocalUsage") // A static one would outlive the job.
    final ThreadLocal<MappedMemory.Scratch> scratch = new ThreadLocal<>() {
        @Override
        protected MappedMemory.Scratch initialValue() {
            return new MappedMemory.Scratch();
        }
    };

    private final Map<Rdma, Optional<BounceBuffers>> slots = new HashMap<>(0);

    private @Nullable Runnable afterClose;

    public Windows(ProgressEngine engine, MessageLayer messages) {
        this.engine = engine;
        this.messages = messages;
    }

    public Window create(Parent parent, Data memory, int unit) {
        ExposedMemory.check(memory);
        return open(parent, Flavor.CREATED, unit, creation -> creation.expose(memory));
    }

    public Window allocate(Parent parent, long bytes, int unit, boolean shared) {
        if (bytes < 0 || bytes > MOST_BYTES) {
            throw new BadArgumentException("bytes", bytes + " is not from 0 to 2^60.");
        }
        return open(parent, shared ? Flavor.SHARED : Flavor.ALLOCATED, unit, creation -> creation.allocate(bytes));
    }

    public Window dynamic(Parent parent) {
        return open(parent, Flavor.DYNAMIC, 1, _ -> {});
    }

    public boolean isEmpty() {
        return open.isEmpty();
    }

    /** Has an action run, with the engine's lock held, whenever a window has been closed. */
    public void afterClose(Runnable action) {
        afterClose = action;
    }

    void closed() {
        if (afterClose != null) {
            afterClose.run();
        }
    }

    /** Fails them all, and tells nobody. The engine's lock is held. */
    public void abort(TuttiException cause) {
        for (RankWindow window : open) {
            window.state.end(cause);
        }
    }

    public void close() {
        for (RankWindow window : List.copyOf(open)) {
            window.close();
        }
    }

    /** Returns the slots for a device, unless it has refused to register them. */
    @Nullable
    BounceBuffers slots(Rdma rdma) {
        return slots.computeIfAbsent(rdma, _ -> {
                    try {
                        return Optional.of(new BounceBuffers(rdma));
                    } catch (IOException e) {
                        WindowCreation.logFallback(e);
                        return Optional.empty();
                    }
                })
                .orElse(null);
    }

    private Window open(Parent parent, Flavor flavor, int unit, Consumer<WindowCreation> memory) {
        if (unit < 1) {
            throw new BadArgumentException("unit", unit + " is not positive.");
        }
        engine.enter();
        try {
            parent.checkUsable();
            WindowCreation creation = new WindowCreation(this, parent, flavor, unit);
            memory.accept(creation);
            return creation.open();
        } finally {
            engine.exit();
        }
    }
}
