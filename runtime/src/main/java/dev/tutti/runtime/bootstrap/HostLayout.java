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
import java.util.concurrent.ThreadLocalRandom;

/**
 * How a job is spread over hosts. The ranks learn it first, since it decides where their transports listen.
 *
 * @param jobId the id that rank 0 has drawn for the job
 * @param hosts the name of each rank's host, equal only for ranks on the same one
 * @param local whether loopback connects all ranks
 * @param boundCores how many cores the ranks of this host have, if they are bound to different ones; else 0
 */
public record HostLayout(String jobId, List<String> hosts, boolean local, int boundCores) {
    private static final String JOB_ID = "job";
    private static final String SYSTEM = "system";
    private static final String AFFINITY = "affinity";
    private static final String BY_LOOPBACK = "loopback";

    public static HostLayout exchange(BootstrapClient bootstrap, WaitTimeout timeout) {
        HostIdentity here = HostIdentity.current();
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(SYSTEM, here.system().getBytes(UTF_8));
        mine.put(AFFINITY, CpuAffinity.current().getBytes(UTF_8));
        if (bootstrap.localAddress().isLoopbackAddress()) {
            mine.put(BY_LOOPBACK, new byte[0]);
        }
        if (bootstrap.rank() == 0) {
            // The top bit gives every id 16 digits.
            long id = ThreadLocalRandom.current().nextLong() | Long.MIN_VALUE;
            mine.put(JOB_ID, Long.toHexString(id).getBytes(UTF_8));
        }
        List<HostIdentity> hosts = new ArrayList<>();
        Set<String> masks = new HashSet<>();
        boolean allByLoopback = true;
        List<byte[]> all = bootstrap.allgather(new RankAddress(here.name(), mine).encode(), timeout);
        for (byte[] bytes : all) {
            RankAddress address = RankAddress.decode(bytes);
            hosts.add(new HostIdentity(address.host(), text(address, SYSTEM)));
            if (hosts.getLast().equals(here)) {
                masks.add(text(address, AFFINITY));
            }
            allByLoopback &= address.entries().containsKey(BY_LOOPBACK);
        }
        boolean local = allByLoopback || Collections.frequency(hosts, here) == hosts.size();
        return new HostLayout(jobIdIn(all.getFirst()), HostIdentity.names(hosts), local, CpuAffinity.cores(masks));
    }

    /** Returns the job's id, given rank 0's part of the first allgather. */
    static String jobIdIn(byte[] contribution) {
        return text(RankAddress.decode(contribution), JOB_ID);
    }

    private static String text(RankAddress address, String entry) {
        return new String(address.entries().getOrDefault(entry, new byte[0]), UTF_8);
    }
}
