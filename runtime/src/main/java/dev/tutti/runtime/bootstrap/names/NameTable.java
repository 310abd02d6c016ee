package dev.tutti.runtime.bootstrap.names;

import java.util.HashMap;
import java.util.Map;

/** The names that the ranks of a launch have published. All of its coordinators share one table. */
public final class NameTable {
    private record Entry(Object publisher, String port) {}

    private final Map<String, Entry> entries = new HashMap<>();

    /** Returns false, and changes nothing, if another publisher holds the name. */
    synchronized boolean publish(Object publisher, String service, String port) {
        Entry held = entries.get(service);
        if (held != null && !held.publisher().equals(publisher)) {
            return false;
        }
        entries.put(service, new Entry(publisher, port));
        return true;
    }

    /** Returns the port, or "". */
    synchronized String lookup(String service) {
        Entry held = entries.get(service);
        return held == null ? "" : held.port();
    }

    synchronized void unpublish(Object publisher, String service) {
        entries.computeIfPresent(service, (_, held) -> held.publisher().equals(publisher) ? null : held);
    }

    synchronized void unpublishAll(Object publisher) {
        entries.values().removeIf(held -> held.publisher().equals(publisher));
    }
}
