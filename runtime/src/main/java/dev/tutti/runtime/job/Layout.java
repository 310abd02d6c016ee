package dev.tutti.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.progress.Patience;
import dev.tutti.runtime.rendezvous.Meeting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How a job is spread over hosts. The ranks learn it first, since it decides where their transports listen.
 *
 * @param hosts the name of each rank's host, equal only for ranks on the same one
 * @param local whether loopback connects all ranks
 */
record Layout(List<String> hosts, boolean local) {
    private static final String SYSTEM = "system";
    private static final String BY_LOOPBACK = "loopback";

    static Layout exchange(Meeting meeting, Patience patience) {
        Host here = Host.current();
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(SYSTEM, here.system().getBytes(UTF_8));
        if (meeting.localAddress().isLoopbackAddress()) {
            mine.put(BY_LOOPBACK, new byte[0]);
        }
        List<Host> hosts = new ArrayList<>();
        boolean allByLoopback = true;
        for (byte[] bytes : meeting.allgather(new Card(here.name(), mine).encode(), patience)) {
            Card card = Card.decode(bytes);
            hosts.add(new Host(card.host(), new String(card.entries().getOrDefault(SYSTEM, new byte[0]), UTF_8)));
            allByLoopback &= card.entries().containsKey(BY_LOOPBACK);
        }
        return new Layout(Host.names(hosts), allByLoopback || Collections.frequency(hosts, here) == hosts.size());
    }
}
