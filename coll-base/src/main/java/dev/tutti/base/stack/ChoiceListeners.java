package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Implements {@link dev.tutti.coll.CollContext#onChoice} for one stack. The modules are wrapped only once a listener is
 * added, so a stack without one pays nothing.
 */
public final class ChoiceListeners {
    private final List<Dispatch> dispatches = new ArrayList<>();
    private final IdentityHashMap<CollModule, String> componentNames = new IdentityHashMap<>();

    /** Tells a listener of the calls that the modules made so far take: those below the one being made, or all. */
    public void listen(BiConsumer<String, String> listener) {
        Subscription subscription = new Subscription(listener);
        for (Dispatch dispatch : dispatches) {
            dispatch.wrapAll(module -> {
                String component = componentNames.getOrDefault(module, "");
                CollModule wrapper = new Reporting(module, component, subscription);
                name(wrapper, component);
                return wrapper;
            });
        }
    }

    void add(Dispatch dispatch) {
        dispatches.add(dispatch);
    }

    void name(CollModule module, String component) {
        componentNames.put(module, component);
    }

    private static final class Subscription {
        final BiConsumer<String, String> listener;

        /** How often any module has been given a call. It grows during a module's turn if that hands the call down. */
        long turns;

        Subscription(BiConsumer<String, String> listener) {
            this.listener = listener;
        }
    }

    /** Wraps a module, and reports each call that it does not hand down. */
    private record Reporting(CollModule module, String component, Subscription subscription) implements CollModule {
        @Override
        public Task prepare(Collective call) {
            long turn = ++subscription.turns;
            return report(turn, module.prepare(call));
        }

        @Override
        public Task bypass(Collective call, CollModule below) {
            long turn = ++subscription.turns;
            return report(turn, module.bypass(call, below));
        }

        @Override
        public void skip(Collective call) {
            module.skip(call);
        }

        private Task report(long turn, Task task) {
            if (subscription.turns == turn && task != null) {
                subscription.listener.accept(component, task.algorithm());
            }
            return task;
        }
    }
}
