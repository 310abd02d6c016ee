package dev.tutti.runtime.registry;

import dev.tutti.base.stack.Selection;
import dev.tutti.coll.Membership;
import dev.tutti.mca.McaException;
import dev.tutti.mca.config.Configuration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a communicator's coll stack is selected by. The communicators made from it inherit this.
 *
 * @param leftOut the components that it is a subgroup of, and which must not serve it
 * @param parent the selection of the communicator that has passed these on, whose hash may be reused
 */
public record StackSettings(
        Configuration configuration,
        Set<String> leftOut,
        @Nullable Selection parent) {
    public StackSettings(Configuration configuration, Set<String> leftOut) {
        this(configuration, leftOut, null);
    }

    /** Asks the components for their offers. */
    public Selection select(Membership members) {
        Selection selection = Selection.of(configuration, members, leftOut);
        if (parent != null) {
            selection.reuseHashOf(parent);
        }
        return selection;
    }

    public StackSettings with(Map<String, String> overrides) {
        if (overrides.isEmpty()) {
            return this;
        }
        Configuration changed = configuration.with(overrides, "the communicator's parameters");
        for (String name : overrides.keySet()) {
            String key = name.toLowerCase(Locale.ROOT);
            if (!key.startsWith("coll") && !key.startsWith("algorithm_")) {
                throw new McaException(name + " belongs to the whole job. Only coll parameters, and those of"
                        + " algorithms, can be set for one communicator.");
            }
        }
        return new StackSettings(changed, leftOut);
    }

    public StackSettings without(String component) {
        Set<String> more = new HashSet<>(leftOut);
        more.add(component);
        return new StackSettings(configuration, Collections.unmodifiableSet(more));
    }
}
