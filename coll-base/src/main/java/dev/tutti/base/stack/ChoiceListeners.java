package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/** Tells modules which one below them takes a call. Until one asks, it is not in the way of any call. */
public final class ChoiceListeners {
    private final List<Dispatch> dispatches = new ArrayList<>();
    private final IdentityHashMap<CollModule, String> names = new IdentityHashMap<>();

    /** Has a listener hear of the calls to the modules that have been made so far. */
    public void listen(BiConsumer<String, String> listener) {
        Audience audience = new Audience(listener);
        for (Dispatch dispatch : dispatches) {
            dispatch.replaceAll(module -> {
                String name = names.getOrDefault(module, "");
                CollModule standIn = call -> audience.prepare(module, name, call);
                name(standIn, name);
                return standIn;
            });
        }
    }

    void add(Dispatch dispatch) {
        dispatches.add(dispatch);
    }

    void name(CollModule module, String component) {
        names.put(module, component);
    }

    private static final class Audience {
        private final BiConsumer<String, String> listener;
        private long entered;

        Audience(BiConsumer<String, String> listener) {
            this.listener = listener;
        }

        Task prepare(CollModule module, String name, Collective call) {
            long mine = ++entered;
            Task task = module.prepare(call);
            if (entered == mine && task != null) {
                listener.accept(name, task.algorithm());
            }
            return task;
        }
    }
}
