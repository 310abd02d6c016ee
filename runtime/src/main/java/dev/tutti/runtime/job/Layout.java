package dev.tutti.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.rendezvous.Meeting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a job is spread over hosts. The ranks learn it first, since it decides where their transports listen.
 *
 * @param hosts the name of each rank's host, equal only for ranks on the same one
 * @param local whether loopback connects all ranks
 * @param boundCores how many cores the ranks of this host have, if they are bound to different ones; else 0
 */
record Layout(List<String> hosts, boolean local, int boundCores) {
    private static final String SYSTEM = "system";
    private static final String AFFINITY = "affinity";
    private static final String BY_LOOPBACK = "loopback";

    static Layout exchange(Meeting meeting, WaitTimeout timeout) {
        Host here = Host.current();
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(SYSTEM, here.system().getBytes(UTF_8));
        mine.put(AFFINITY, Affinity.current().getBytes(UTF_8));
        if (meeting.localAddress().isLoopbackAddress()) {
            mine.put(BY_LOOPBACK, new byte[0]);
        }
        List<Host> hosts = new ArrayList<>();
        Set<String> masks = new HashSet<>();
        boolean allByLoopback = true;
        for (byte[] bytes : meeting.allgather(new Card(here.name(), mine).encode(), timeout)) {
            Card card = Card.decode(bytes);
            hosts.add(new Host(card.host(), text(card, SYSTEM)));
            if (hosts.getLast().equals(here)) {
                masks.add(text(card, AFFINITY));
            }
            allByLoopback &= card.entries().containsKey(BY_LOOPBACK);
        }
        boolean local = allByLoopback || Collections.frequency(hosts, here) == hosts.size();
        return new Layout(Host.names(hosts), local, Affinity.cores(masks));
    }

    private static String text(Card card, String entry) {
        return new String(card.entries().getOrDefault(entry, new byte[0]), UTF_8);
    }
}
