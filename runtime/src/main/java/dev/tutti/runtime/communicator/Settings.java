package dev.tutti.runtime.communicator;

import dev.tutti.mca.Configuration;
import dev.tutti.mca.McaException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a communicator's stack is chosen by, and what its children inherit.
 *
 * @param leftOut the components that it is a subgroup of
 */
record Settings(Configuration configuration, Set<String> leftOut) {
    Settings with(Map<String, String> overrides) {
        if (overrides.isEmpty()) {
            return this;
        }
        Configuration changed = configuration.with(overrides, "the communicator's parameters");
        for (String name : overrides.keySet()) {
            if (!name.toLowerCase(Locale.ROOT).startsWith("coll")) {
                throw new McaException(
                        name + " belongs to the whole job. Only coll parameters can be set for one" + " communicator.");
            }
        }
        return new Settings(changed, leftOut);
    }

    Settings without(String component) {
        Set<String> more = new HashSet<>(leftOut);
        more.add(component);
        return new Settings(configuration, Collections.unmodifiableSet(more));
    }
}
