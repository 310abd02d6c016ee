package dev.tutti.transport;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a transport could do on this machine, found without starting a job. It is immutable.
 *
 * {@snippet :
 * Capabilities.available().with("shared_memory").without("single_copy", "it needs a 64-bit JVM")
 * }
 */
public final class Capabilities {
    /** Those of a transport that does not say. It counts as available, with no attribute. */
    public static final Capabilities UNKNOWN = new Capabilities(true, Set.of(), Map.of());

    private static final String AVAILABLE = "available";

    private final boolean available;
    private final Set<String> attributes;
    private final SortedMap<String, String> description;

    private Capabilities(boolean available, Set<String> attributes, Map<String, String> description) {
        this.available = available;
        this.attributes = Set.copyOf(attributes);
        this.description = Collections.unmodifiableSortedMap(new TreeMap<>(description));
    }

    /** Says that the transport can be used. */
    public static Capabilities available() {
        return new Capabilities(true, Set.of(), Map.of(AVAILABLE, "yes"));
    }

    /** Says that the transport cannot be used, and why. */
    public static Capabilities unavailable(String reason) {
        return new Capabilities(false, Set.of(), Map.of(AVAILABLE, "no: " + reason));
    }

    /** Adds an attribute that the transport has. */
    public Capabilities with(String attribute) {
        return put(attribute, true, "yes");
    }

    /** Adds an attribute that the transport has, and a remark on it, such as "where the kernel allows it". */
    public Capabilities with(String attribute, String remark) {
        return put(attribute, true, "yes, " + remark);
    }

    /** Adds an attribute that the transport lacks. */
    public Capabilities without(String attribute) {
        return put(attribute, false, "no");
    }

    /** Adds an attribute that the transport lacks, and why. */
    public Capabilities without(String attribute, String reason) {
        return put(attribute, false, "no: " + reason);
    }

    /** Adds a fact that is only shown to the user, such as the port that would be used. */
    public Capabilities withDetail(String name, String text) {
        return put(name, false, text);
    }

    /** Returns whether the transport can be used. */
    public boolean isAvailable() {
        return available;
    }

    /** Returns the attributes that it has. They include those that {@link Transport#attributes} would return in a job. */
    public Set<String> attributes() {
        return attributes;
    }

    /** Returns all of it by name, in the words that {@code tutti info} prints. */
    public SortedMap<String, String> describe() {
        return description;
    }

    private Capabilities put(String name, boolean present, String text) {
        Set<String> names = new HashSet<>(attributes);
        if (present) {
            names.add(name);
        } else {
            names.remove(name);
        }
        Map<String, String> texts = new TreeMap<>(description);
        texts.put(name, text);
        return new Capabilities(available, names, texts);
    }
}
