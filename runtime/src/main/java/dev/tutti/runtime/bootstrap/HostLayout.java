package dev.tutti.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.progress.WaitTimeout;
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
public record HostLayout(List<String> hosts, boolean local, int boundCores) {
    private static final String SYSTEM = "system";
    private static final String AFFINITY = "affinity";
    private static final String BY_LOOPBACK = "loopback";

    public static HostLayout exchange(BootstrapClient meeting, WaitTimeout timeout) {
        HostIdentity here = HostIdentity.current();
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(SYSTEM, here.system().getBytes(UTF_8));
        mine.put(AFFINITY, CpuAffinity.current().getBytes(UTF_8));
        if (meeting.localAddress().isLoopbackAddress()) {
            mine.put(BY_LOOPBACK, new byte[0]);
        }
        List<HostIdentity> hosts = new ArrayList<>();
        Set<String> masks = new HashSet<>();
        boolean allByLoopback = true;
        for (byte[] bytes : meeting.allgather(new RankAddress(here.name(), mine).encode(), timeout)) {
            RankAddress card = RankAddress.decode(bytes);
            hosts.add(new HostIdentity(card.host(), text(card, SYSTEM)));
            if (hosts.getLast().equals(here)) {
                masks.add(text(card, AFFINITY));
            }
            allByLoopback &= card.entries().containsKey(BY_LOOPBACK);
        }
        boolean local = allByLoopback || Collections.frequency(hosts, here) == hosts.size();
        return new HostLayout(HostIdentity.names(hosts), local, CpuAffinity.cores(masks));
    }

    private static String text(RankAddress card, String entry) {
        return new String(card.entries().getOrDefault(entry, new byte[0]), UTF_8);
    }
}
