package dev.tutti.base.stack;

import dev.tutti.BadArgumentException;
import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.PluginBoundary;
import dev.tutti.mca.context.ContextLoader;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Calls a plugin's module and tasks across its {@link PluginBoundary}. They are on the way of every call, so the
 * forwarding is written out, where other objects get a proxy.
 */
public record PluginModule(PluginBoundary boundary, CollModule module) implements CollModule {
    static CollModule of(InstalledComponent plugin, CollModule module) {
        return new PluginModule(boundaryOf(plugin), module);
    }

    /** Returns the boundary of a component whose failures reach the program. */
    public static PluginBoundary boundaryOf(InstalledComponent plugin) {
        return new PluginBoundary(plugin, TuttiException::new);
    }

    /** Returns the same blocking code, behind the boundary: it may run on a thread of its own. */
    public static Consumer<BlockingChannel> guarded(PluginBoundary boundary, Consumer<BlockingChannel> body) {
        return channel -> {
            try (ContextLoader _ = boundary.enter()) {
                body.accept(channel);
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        };
    }

    /** Returns the same source of tasks, behind the boundary. */
    public static Supplier<Task> guarded(PluginBoundary boundary, Supplier<Task> tasks) {
        return () -> {
            try (ContextLoader _ = boundary.enter()) {
                return new PluginTask(boundary, tasks.get());
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        };
    }

    @Override
    public Task prepare(Collective call) {
        try (ContextLoader _ = boundary.enter()) {
            return new PluginTask(boundary, Objects.requireNonNull(module.prepare(call), "prepare returned null"));
        } catch (Throwable e) {
            throw named(boundary, e);
        }
    }

    @Override
    public Task bypass(Collective call, CollModule below) {
        try (ContextLoader _ = boundary.enter()) {
            return new PluginTask(boundary, Objects.requireNonNull(module.bypass(call, below), "bypass returned null"));
        } catch (Throwable e) {
            throw named(boundary, e);
        }
    }

    @Override
    public void skip(Collective call) {
        try (ContextLoader _ = boundary.enter()) {
            module.skip(call);
        } catch (Throwable e) {
            throw named(boundary, e);
        }
    }

    @Override
    public boolean insists(Collective call) {
        try (ContextLoader _ = boundary.enter()) {
            return module.insists(call);
        } catch (Throwable e) {
            throw named(boundary, e);
        }
    }

    @Override
    public void close() {
        try (ContextLoader _ = boundary.enter()) {
            module.close();
        } catch (Throwable e) {
            throw named(boundary, e);
        }
    }

    /** The program's arguments were checked before the plugin got them, so a bad one is the plugin's. */
    private static RuntimeException named(PluginBoundary boundary, Throwable failure) {
        return failure instanceof BadArgumentException ? boundary.blamed(failure) : boundary.named(failure);
    }

    private record PluginTask(PluginBoundary boundary, Task task) implements Task {
        @Override
        public void start() {
            try (ContextLoader _ = boundary.enter()) {
                task.start();
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        }

        @Override
        public boolean test() {
            try (ContextLoader _ = boundary.enter()) {
                return task.test();
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        }

        @Override
        public String algorithm() {
            try (ContextLoader _ = boundary.enter()) {
                return task.algorithm();
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        }

        @Override
        public Optional<String> awaited() {
            try (ContextLoader _ = boundary.enter()) {
                return task.awaited();
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        }

        @Override
        public void close() {
            try (ContextLoader _ = boundary.enter()) {
                task.close();
            } catch (Throwable e) {
                throw named(boundary, e);
            }
        }
    }
}
