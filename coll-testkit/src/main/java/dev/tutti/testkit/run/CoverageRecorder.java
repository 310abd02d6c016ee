package dev.tutti.testkit.run;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Grid;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.mca.Component;
import dev.tutti.testkit.model.CommunicatorKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** Notes what the component under test offers, and which calls reach it: a suite that others served proves nothing. */
public final class CoverageRecorder {
    /** A kind of collective on one communicator. */
    public record Scenario(Kind kind, int ranks, CommunicatorKind communicator) {}

    public final Set<Scenario> offered = ConcurrentHashMap.newKeySet();
    public final Set<Scenario> served = ConcurrentHashMap.newKeySet();
    /** Its reasons for declining. */
    public final Set<String> refusals = new ConcurrentSkipListSet<>();

    public Component watch(CollComponent component) {
        return new WatchedComponent(component);
    }

    public Component watch(AlgorithmComponent component) {
        return new WatchedAlgorithms(component);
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
                            made.priority(),
                            made.kinds(),
                            context -> new WatchedModule(made.factory().apply(context), context),
                            made.role());
                }
            };
        }
    }

    private final class WatchedModule implements CollModule {
        private final CollModule inner;
        private final CollQuery query;

        WatchedModule(CollModule inner, CollQuery query) {
            this.inner = inner;
            this.query = query;
        }

        @Override
        public Task prepare(Collective call) {
            served.add(scenario(call.kind(), query));
            return inner.prepare(call);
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
        public void close() {
            inner.close();
        }
    }

    private final class WatchedAlgorithms extends ForwardingComponent<AlgorithmComponent>
            implements AlgorithmComponent {
        WatchedAlgorithms(AlgorithmComponent inner) {
            super(inner);
        }

        @Override
        public Component boundTo(List<Component> all) {
            return watch((AlgorithmComponent) inner.boundTo(all));
        }

        @Override
        public List<Algorithm> algorithms() {
            return inner.algorithms().stream()
                    .<Algorithm>map(WatchedAlgorithm::new)
                    .toList();
        }
    }

    private final class WatchedAlgorithm implements Algorithm {
        private final Algorithm inner;

        WatchedAlgorithm(Algorithm inner) {
            this.inner = inner;
        }

        @Override
        public Kind kind() {
            return inner.kind();
        }

        @Override
        public String name() {
            return inner.name();
        }

        @Override
        public String description() {
            return inner.description();
        }

        @Override
        public Optional<String> obstacle(Shape shape) {
            Optional<String> obstacle = inner.obstacle(shape);
            obstacle.ifPresent(refusals::add);
            return obstacle;
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            served.add(new Scenario(kind(), shape.size(), CommunicatorKind.WORLD));
            inner.plan(shape, schedule);
        }
    }
}
