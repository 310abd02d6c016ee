package dev.tutti.mca.config;

import dev.tutti.mca.Component;
import dev.tutti.mca.discovery.LoadedComponent;
import java.util.List;

/**
 * A component that was found, with its name, description, version and origin.
 *
 * @param version that of its plugin, jar or module, or {@code unknown}
 * @param origin its jar, zip or folder, or {@code code} for an instance given to the builder
 * @param dependencies the plugins that its own depends on, each as its id and version
 */
public record InstalledComponent(
        Component component,
        String framework,
        String name,
        String description,
        String version,
        String origin,
        List<String> dependencies) {
    /** Returns whether it is not one of Tutti's own, wherever it was found. */
    public boolean isPlugin() {
        return !LoadedComponent.isStandard(component.getClass());
    }

    /** Returns the versions of all the code behind it, for ranks to compare. */
    public String comparedVersion() {
        return dependencies.isEmpty() ? version : version + " with " + String.join(", ", dependencies);
    }

    /** Returns what its parameters' names start with, such as {@code coll_tuned}. */
    public String prefix() {
        return framework + "_" + name;
    }

    /** Returns its name and origin, for messages. */
    @Override
    public String toString() {
        return "the " + framework + " component \"" + name + "\" (from " + origin + ")";
    }
}
