package dev.tutti.mca.config;

import dev.tutti.mca.Component;

/**
 * A component that was found, with its name, description, version and origin.
 *
 * @param version that of its jar or module, or {@code unknown}
 * @param origin its jar or folder, or {@code code} for an instance given to the builder
 */
public record InstalledComponent(
        Component component, String framework, String name, String description, String version, String origin) {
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
