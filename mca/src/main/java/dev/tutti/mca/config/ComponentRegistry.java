package dev.tutti.mca.config;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.context.ContextLoader;
import dev.tutti.mca.discovery.LoadedComponent;
import dev.tutti.mca.discovery.Plugins;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Collects components, and checks their names and types. They may be plugins, so each call may throw anything. */
final class ComponentRegistry {
    private final Map<String, Framework> frameworks;
    private final Map<String, InstalledComponent> byPrefix = new TreeMap<>();

    ComponentRegistry(Map<String, Framework> frameworks) {
        this.frameworks = frameworks;
    }

    /** Adds a component that a user asked for, as a plugin or an instance. */
    void add(LoadedComponent found) {
        register(identify(found));
    }

    /** Adds a component of the class path, unless it serves a framework that this caller has no use for. */
    void addIfRelevant(LoadedComponent found) {
        InstalledComponent candidate = identify(found);
        boolean relevant = false;
        for (Framework framework : frameworks.values()) {
            relevant |= framework.type() != Component.class && framework.type().isInstance(found.component());
        }
        if (relevant
                || Spelling.nearest(candidate.framework(), frameworks.keySet()).isPresent()) {
            register(candidate);
        }
    }

    /** Returns the components by framework, in the order that those were declared, and then by name. */
    List<InstalledComponent> installed() {
        List<InstalledComponent> ordered = new ArrayList<>();
        for (String framework : frameworks.keySet()) {
            for (InstalledComponent each : byPrefix.values()) {
                if (each.framework().equals(framework)) {
                    ordered.add(each);
                }
            }
        }
        return ordered;
    }

    /** Returns a component as {@link Component#boundTo} gets it. Tutti does not see the calls that others make to it. */
    Component forBinding(InstalledComponent each) {
        return each.isPlugin()
                        && Objects.requireNonNull(frameworks.get(each.framework()))
                                .extendsOthers()
                ? new PluginBoundary(each, McaException::new).guard(Component.class, each.component())
                : each.component();
    }

    /** Returns the component that takes this one's place. */
    InstalledComponent bind(InstalledComponent each, List<Component> all, Plugins owner) {
        Component bound;
        try (ContextLoader _ = ContextLoader.forCodeOf(each.component())) {
            bound = Objects.requireNonNull(each.component().boundTo(all), "it returned null");
        } catch (Throwable e) {
            throw failed(each.toString(), "boundTo()", e);
        }
        if (bound != each.component()) {
            owner.own(bound, each.origin());
        }
        InstalledComponent result =
                identify(new LoadedComponent(bound, each.version(), each.origin(), each.dependencies()));
        if (!result.prefix().equals(each.prefix())) {
            throw new McaException("Cannot use " + each + ": boundTo() must keep the framework and the name, but"
                    + " returned " + result.prefix() + ".");
        }
        checkType(result);
        return result;
    }

    static List<Parameter<?>> parameters(InstalledComponent each) {
        try (ContextLoader _ = ContextLoader.forCodeOf(each.component())) {
            return List.copyOf(each.component().parameters());
        } catch (Throwable e) {
            throw failed(each.toString(), "parameters()", e);
        }
    }

    private static InstalledComponent identify(LoadedComponent found) {
        Component component = found.component();
        try (ContextLoader _ = ContextLoader.forCodeOf(component)) {
            return new InstalledComponent(
                    component,
                    Objects.requireNonNull(component.framework(), "framework() returned null"),
                    Objects.requireNonNull(component.name(), "name() returned null"),
                    Objects.requireNonNull(component.description(), "description() returned null"),
                    found.version(),
                    found.origin(),
                    found.dependencies());
        } catch (Throwable e) {
            throw failed(component.getClass().getName() + " (from " + found.origin() + ")", "describing itself", e);
        }
    }

    private void register(InstalledComponent each) {
        if (!NameSyntax.isValid(each.name())) {
            throw new McaException("Cannot use " + each + ": " + NameSyntax.RULE);
        }
        checkType(each);
        InstalledComponent other = byPrefix.putIfAbsent(each.prefix(), each);
        if (other != null) {
            throw new McaException("Two " + each.framework() + " components are named \"" + each.name() + "\": "
                    + other.component().getClass().getName() + " (from " + other.origin() + ") and "
                    + each.component().getClass().getName() + " (from " + each.origin() + "). Remove or rename one.");
        }
    }

    private void checkType(InstalledComponent each) {
        Framework framework = frameworks.get(each.framework());
        if (framework == null) {
            throw new McaException("Cannot use " + each + ": there is no such framework.\n"
                    + Spelling.didYouMean(each.framework(), frameworks.keySet()) + "The frameworks are: "
                    + String.join(", ", frameworks.keySet()) + ".");
        }
        if (!framework.type().isInstance(each.component())) {
            throw new McaException("Cannot use " + each + ": "
                    + each.component().getClass().getName() + " must implement "
                    + framework.type().getName() + ".");
        }
    }

    private static McaException failed(String who, String doing, Throwable thrown) {
        return new McaException(
                "Cannot use " + who + ": it failed in " + doing + ": " + LoadedComponent.reason(thrown), thrown);
    }
}
