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
    private static final String NAME = "host";
    private static final String SYSTEM = "system";
    private static final String AFFINITY = "affinity";
    private static final String BY_LOOPBACK = "loopback";

    static HostLayout exchange(BootstrapClient bootstrap, HostIdentity here, WaitTimeout timeout) {
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(NAME, here.name().getBytes(UTF_8));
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
        Modex all = bootstrap.exchange(mine, timeout);
        List<byte[]> names = all.required(NAME);
        List<byte[]> systems = all.required(SYSTEM);
        List<byte[]> affinities = all.required(AFFINITY);
        List<HostIdentity> hosts = new ArrayList<>();
        Set<String> masks = new HashSet<>();
        for (int rank = 0; rank < names.size(); rank++) {
            hosts.add(new HostIdentity(new String(names.get(rank), UTF_8), new String(systems.get(rank), UTF_8)));
            if (hosts.getLast().equals(here)) {
                masks.add(new String(affinities.get(rank), UTF_8));
            }
        }
        boolean local = !all.optional(BY_LOOPBACK).contains(null) || Collections.frequency(hosts, here) == hosts.size();
        return new HostLayout(jobIdIn(all), HostIdentity.names(hosts), local, CpuAffinity.cores(masks));
    }

    /** Returns the job's id if it is among rank 0's values, and else "". */
    static String jobIdIn(Modex values) {
        byte[] id = values.optional(JOB_ID).getFirst();
        return id == null ? "" : new String(id, UTF_8);
    }
}
