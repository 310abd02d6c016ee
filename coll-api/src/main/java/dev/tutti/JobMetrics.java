package dev.tutti;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One rank's counters, over all of its communicators since it joined. They only grow, and no map loses a key.
 * Counters that are read during a call may include only a part of it.
 *
 * @param operations by name: each {@linkplain Collective.Kind collective}, {@code send}, {@code recv}, {@code probe}
 *     and {@code exchange}, which also counts each round of a shuffle
 * @param bytesSent the payload that this rank has sent, by the name of the transport; {@code self} is that to itself
 */
public record JobMetrics(Map<String, Operation> operations, Map<String, Long> bytesSent) {
    /** Copies the maps, and sorts them by name. */
    public JobMetrics {
        operations = Collections.unmodifiableMap(new TreeMap<>(operations));
        bytesSent = Collections.unmodifiableMap(new TreeMap<>(bytesSent));
    }

    /**
     * The counters of one operation, in all of its forms.
     *
     * @param calls how many have started; a persistent request counts at each start
     * @param bytes the length of the messages; for a collective, the larger of this rank's send and receive buffers
     * @param waitNanos how long the program's threads have waited for them, in a call or for its request
     */
    public record Operation(long calls, long bytes, long waitNanos) {}
}
