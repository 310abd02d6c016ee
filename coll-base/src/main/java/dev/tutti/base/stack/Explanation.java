package dev.tutti.base.stack;

import dev.tutti.ConfigurationException;
import dev.tutti.Topology;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.PluginBoundary;
import dev.tutti.mca.context.ContextLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** What a job would do with one call, worked out without starting it. Its {@code toString()} is the report. */
public final class Explanation {
    private final List<String> lines = new ArrayList<>();
    private final Configuration configuration;
    private final String component;
    private final Handling handling;
    private final Shape shape;

    /** The layer that takes the call, and those below it that provide its kind. */
    private final List<Layer> fromChosen;

    /** A component that would run a schedule. */
    public record Scheduler(String component, Algorithm algorithm, Options options) {}

    private Explanation(Configuration configuration, Selection selection, Shape shape) {
        this.configuration = configuration;
        this.shape = shape;
        lines.add("Stack, highest priority first:");
        for (Layer layer : selection.layers()) {
            lines.add("  " + layer + (layer.provides(shape.kind()) ? "" : ": has no " + shape.kind()));
        }
        if (!selection.declines().isEmpty()) {
            lines.add("Declined:");
            selection.declines().forEach((name, reason) -> lines.add("  " + name + ": " + reason));
        }
        List<Layer> providers = selection.layers().stream()
                .filter(layer -> layer.provides(shape.kind()))
                .toList();
        int chosen = findChosen(providers, 0, shape);
        if (chosen == providers.size()) {
            throw new ConfigurationException(selection.noProviderMessage(shape.kind()));
        }
        component = providers.get(chosen).name();
        handling = ask(providers.get(chosen), shape);
        fromChosen = providers.subList(chosen, providers.size());
    }

    /** Explains a call among ranks of one host. */
    public static Explanation of(Configuration configuration, Shape shape) {
        return of(configuration, shape, rank -> "localhost", Set.of());
    }

    /** Explains a call among ranks on the given hosts, whose transport advertises the attributes; throws {@link ConfigurationException} if no job could run it. */
    public static Explanation of(
            Configuration configuration, Shape shape, IntFunction<String> hosts, Set<String> attributes) {
        Selection selection = Selection.of(configuration, new HypotheticalGroup(shape, hosts, attributes), Set.of());
        if (selection.problem().isPresent()) {
            throw new ConfigurationException(selection.problem().get());
        }
        return new Explanation(configuration, selection, shape);
    }

    /** Returns what a component is asked with, for a call among ranks on the given hosts. */
    public static CollQuery query(
            Configuration configuration, CollComponent component, Shape shape, IntFunction<String> hosts) {
        return new Query(
                new HypotheticalGroup(shape, hosts, Set.of()), configuration, configuration.parameters(component), 0);
    }

    /** Returns the name of the component that carries the call out. */
    public String component() {
        return component;
    }

    /** Returns how it does so. */
    public Handling handling() {
        return handling;
    }

    /** Returns that component if it runs a schedule, else the next one below it that would. */
    public Optional<Scheduler> scheduler() {
        for (Layer layer : fromChosen) {
            Handling answer = ask(layer, shape);
            if (answer.algorithm().isPresent()) {
                Algorithm algorithm =
                        answer.algorithm().get().withParameters(layer.query().parameters());
                return Optional.of(new Scheduler(layer.name(), algorithm, answer.options()));
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return String.join("\n", lines);
    }

    /** Reports the layers from one on until one takes the call, and returns that one's place. */
    private int findChosen(List<Layer> providers, int from, Shape shape) {
        for (int place = from; place < providers.size(); place++) {
            Handling answer = ask(providers.get(place), shape);
            if (providers.get(place).isAccelerator()
                    && !answer.handsDown()
                    && providers.stream()
                            .skip(place + 1L)
                            .anyMatch(below -> ask(below, shape).isInsisting())) {
                answer = Handling.handedDown("The user has chosen how a module below does this call.");
            }
            report(providers.get(place), answer, shape);
            if (!answer.handsDown()) {
                return place;
            }
        }
        return providers.size();
    }

    private Handling ask(Layer layer, Shape shape) {
        PluginBoundary boundary = PluginModule.boundaryOf(configuration.installed(layer.component()));
        try (ContextLoader _ = boundary.enter()) {
            Shape withOwn = shape.withParameters(layer.query().parameters());
            return Objects.requireNonNull(layer.component().explain(layer.query(), withOwn), "explain returned null");
        } catch (Throwable e) {
            throw boundary.named(e);
        }
    }

    /** The answer's algorithm may be the plugin's own code. */
    private void report(Layer layer, Handling answer, Shape shape) {
        PluginBoundary boundary = PluginModule.boundaryOf(configuration.installed(layer.component()));
        try (ContextLoader _ = boundary.enter()) {
            report(layer.name(), answer, shape.withParameters(layer.query().parameters()));
        } catch (Throwable e) {
            throw boundary.named(e);
        }
    }

    private void report(String name, Handling answer, Shape shape) {
        lines.add(name
                + (answer.handsDown() ? " hands the " + shape.kind() + " down." : " takes the " + shape.kind() + "."));
        answer.algorithm()
                .ifPresent(algorithm -> lines.add("  Algorithm: " + algorithm.name() + ". " + algorithm.description()));
        answer.notes().forEach(note -> lines.add("  " + note));
        answer.algorithm()
                .ifPresent(
                        algorithm -> lines.add("  " + ScheduleCost.of(algorithm, shape.withOptions(answer.options()))));
    }

    private record HypotheticalGroup(Shape shape, IntFunction<String> hosts, Set<String> attributes)
            implements Membership {
        @Override
        public int rank() {
            return shape.rank();
        }

        @Override
        public int size() {
            return shape.size();
        }

        @Override
        public int remoteSize() {
            return shape.remoteSize();
        }

        @Override
        public String host(int rank) {
            return hosts.apply(rank);
        }

        @Override
        public Optional<Topology> topology() {
            Topology neighbors = shape.topology();
            return neighbors.sources().isEmpty() && neighbors.destinations().isEmpty()
                    ? Optional.empty()
                    : Optional.of(neighbors);
        }
    }
}
