package dev.tutti.mca;

import dev.tutti.mca.discovery.Found;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Checks what components say of themselves. They are other people's code, so each call may throw anything. */
final class Catalogue {
    private final Map<String, Framework> frameworks;
    private final Map<String, Installed> byPrefix = new TreeMap<>();

    Catalogue(Map<String, Framework> frameworks) {
        this.frameworks = frameworks;
    }

    /** Adds a component that a user asked for, as a plugin or an instance. */
    void add(Found found) {
        admit(identify(found));
    }

    /** Adds a component of the class path, unless it serves a framework that this caller has no use for. */
    void addIfRelevant(Found found) {
        Installed candidate = identify(found);
        boolean relevant = false;
        for (Framework framework : frameworks.values()) {
            relevant |= framework.type() != Component.class && framework.type().isInstance(found.component());
        }
        if (relevant
                || Spelling.nearest(candidate.framework(), frameworks.keySet()).isPresent()) {
            admit(candidate);
        }
    }

    /** Returns the components by framework, in the order that those were declared, and then by name. */
    List<Installed> installed() {
        List<Installed> ordered = new ArrayList<>();
        for (String framework : frameworks.keySet()) {
            for (Installed each : byPrefix.values()) {
                if (each.framework().equals(framework)) {
                    ordered.add(each);
                }
            }
        }
        return ordered;
    }

    /** Returns the component that takes this one's place. */
    Installed bind(Installed each, List<Component> all) {
        Component bound;
        try {
            bound = Objects.requireNonNull(each.component().boundTo(all), "it returned null");
        } catch (Throwable e) {
            throw failed(each.toString(), "boundTo()", e);
        }
        Installed result = identify(new Found(bound, each.version(), each.origin()));
        if (!result.prefix().equals(each.prefix())) {
            throw new McaException("Cannot use " + each + ": boundTo() must keep the framework and the name, but"
                    + " returned " + result.prefix() + ".");
        }
        checkType(result);
        return result;
    }

    static List<Parameter<?>> parameters(Installed each) {
        try {
            return List.copyOf(each.component().parameters());
        } catch (Throwable e) {
            throw failed(each.toString(), "parameters()", e);
        }
    }

    private static Installed identify(Found found) {
        Component component = found.component();
        try {
            return new Installed(
                    component,
                    Objects.requireNonNull(component.framework(), "framework() returned null"),
                    Objects.requireNonNull(component.name(), "name() returned null"),
                    Objects.requireNonNull(component.description(), "description() returned null"),
                    found.version(),
                    found.origin());
        } catch (Throwable e) {
            throw failed(component.getClass().getName() + " (from " + found.origin() + ")", "describing itself", e);
        }
    }

    private void admit(Installed each) {
        if (!Names.isValid(each.name())) {
            throw new McaException("Cannot use " + each + ": " + Names.RULE);
        }
        checkType(each);
        Installed other = byPrefix.putIfAbsent(each.prefix(), each);
        if (other != null) {
            throw new McaException("Two " + each.framework() + " components are named \"" + each.name() + "\": "
                    + other.component().getClass().getName() + " (from " + other.origin() + ") and "
                    + each.component().getClass().getName() + " (from " + each.origin() + "). Remove or rename one.");
        }
    }

    private void checkType(Installed each) {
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
        return new McaException("Cannot use " + who + ": it failed in " + doing + ": " + Found.reason(thrown), thrown);
    }
}
