package dev.tutti.testkit.run;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Grid;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.mca.Component;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.CommunicatorKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Notes what the component under test offers, and which calls reach it: a suite that others served proves nothing. */
public final class CoverageRecorder {
    /** A kind of collective on one communicator. */
    public record Scenario(Kind kind, int ranks, CommunicatorKind communicator) {}

    public final Set<Scenario> offered = ConcurrentHashMap.newKeySet();
    /** Where its module was given a call. */
    public final Set<Scenario> served = ConcurrentHashMap.newKeySet();
    /** The cases that it did not just hand down. One whose schedule came from the cache may be missing. */
    public final Set<Case> taken = ConcurrentHashMap.newKeySet();
    /** Its reasons for declining. */
    public final Set<String> refusals = new ConcurrentSkipListSet<>();

    /** The forced algorithm with the test's parameters, once a job has used it. */
    final AtomicReference<@Nullable Algorithm> configured = new AtomicReference<>();

    private final boolean interposer;

    /**
     * @param interposer whether a call that is handed down counts as taken
     */
    public CoverageRecorder(boolean interposer) {
        this.interposer = interposer;
    }

    public Component watch(CollComponent component) {
        return new WatchedComponent(component);
    }

    /** Watches the forced algorithm alone, as the component's others may stand in for it. */
    public Component watch(AlgorithmComponent component, Algorithm forced) {
        return new WatchedAlgorithms(component, forced);
    }

    private static Scenario scenario(Kind kind, CollQuery query) {
        CommunicatorKind communicator = query.topology()
                .map(topology -> topology instanceof Grid grid
                        ? grid.dimensions().length == 1 ? CommunicatorKind.RING : CommunicatorKind.GRID
                        : CommunicatorKind.GRAPH)
                .orElse(query.remoteSize() > 0 ? CommunicatorKind.INTER : CommunicatorKind.WORLD);
        return new Scenario(kind, query.size() + query.remoteSize(), communicator);
    }

    private final class WatchedComponent extends ForwardingComponent<CollComponent> implements CollComponent {
        WatchedComponent(CollComponent inner) {
            super(inner);
        }

        @Override
        public Component boundTo(List<Component> all) {
            return watch((CollComponent) inner.boundTo(all));
        }

        @Override
        public Handling explain(CollQuery query, Shape shape) {
            return inner.explain(query, shape);
        }

        @Override
        public Offer query(CollQuery query) {
            return switch (inner.query(query)) {
                case Offer.Declined declined -> {
                    refusals.add(declined.reason());
                    yield declined;
                }
                case Offer.Made made -> {
                    // One side of an intercommunicator, on the way to it, is not a communicator that cases run on.
                    if (query.remoteSize() > 0 || query.jobRank(query.size() - 1) == query.size() - 1) {
                        made.kinds().forEach(kind -> offered.add(scenario(kind, query)));
                    }
                    yield new Offer.Made(
                            made.priority(), made.kinds(), context -> new WatchedModule(made, context), made.role());
                }
            };
        }
    }

    /** Notes the current thread's case, unless the call is one that a component made on the way. */
    private void recordTaken(Kind kind) {
        List<Case> batch = TestJob.BATCH.orElse(List.of());
        if (batch.size() == 1 && batch.getFirst().kind() == kind) {
            taken.add(batch.getFirst());
        }
    }

    private final class WatchedModule implements CollModule {
        private final CollContext context;
        private final boolean observer;
        private final CollModule inner;
        private @Nullable Task lastTaskBelow;

        WatchedModule(Offer.Made offer, CollContext context) {
            this.context = context;
            observer = offer.role() == Offer.Role.OBSERVER;
            CollModule below = Interceptor.around(CollModule.class, context.below(), (_, result) -> {
                if (result instanceof Task task) {
                    lastTaskBelow = task;
                }
                return result;
            });
            inner = offer.factory()
                    .apply(Interceptor.around(
                            CollContext.class, context, (method, result) -> method.equals("below") ? below : result));
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // A module hands a call down by returning that very task.
        public Task prepare(Collective call) {
            served.add(scenario(call.kind(), context));
            lastTaskBelow = null;
            Task task = inner.prepare(call);
            if (task != lastTaskBelow || observer || interposer) {
                recordTaken(call.kind());
            }
            return task;
        }

        @Override
        public Task bypass(Collective call, CollModule below) {
            return inner.bypass(call, below);
        }

        @Override
        public boolean insists(Collective call) {
            return inner.insists(call);
        }

        @Override
        public void skip(Collective call) {
            inner.skip(call);
        }

        @Override
        public void close() {
            inner.close();
        }
    }

    private final class WatchedAlgorithms extends ForwardingComponent<AlgorithmComponent>
            implements AlgorithmComponent {
        private final Algorithm forced;

        WatchedAlgorithms(AlgorithmComponent inner, Algorithm forced) {
            super(inner);
            this.forced = forced;
        }

        @Override
        public Component boundTo(List<Component> all) {
            return watch((AlgorithmComponent) inner.boundTo(all), forced);
        }

        @Override
        public List<Algorithm> algorithms() {
            return inner.algorithms().stream().map(this::watchIfForced).toList();
        }

        private Algorithm watchIfForced(Algorithm algorithm) {
            if (algorithm.kind() != forced.kind() || !algorithm.name().equals(forced.name())) {
                return algorithm;
            }
            return Interceptor.around(Algorithm.class, algorithm, (method, result) -> {
                if (method.equals("plan")) {
                    recordTaken(algorithm.kind());
                } else if (method.equals("obstacle") && result instanceof Optional<?> obstacle) {
                    obstacle.ifPresent(reason -> refusals.add(reason.toString()));
                } else if (result instanceof Algorithm derived) {
                    // Tuned runs a copy that holds the values of the component's parameters.
                    if (method.equals("withParameters")) {
                        configured.set(derived);
                    }
                    return watchIfForced(derived);
                }
                return result;
            });
        }
    }
}
