package dev.tutti.runtime.bootstrap;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Where a rank runs. A name alone does not tell: containers and cloned machines often share one.
 *
 * @param system the running kernel and its namespaces of network and processes, within which ranks share memory
 */
public record HostIdentity(String name, String system) {
    // The JDK's only way to the name also resolves it, which is slow or fails on many hosts; Linux just tells.
    public static HostIdentity current() {
        try {
            return new HostIdentity(
                    read("/proc/sys/kernel/hostname"),
                    read("/proc/sys/kernel/random/boot_id")
                            + Files.readSymbolicLink(Path.of("/proc/self/ns/net"))
                            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid")));
        } catch (IOException notLinux) {
            try {
                InetAddress self = InetAddress.getLocalHost();
                return new HostIdentity(self.getHostName(), self.getHostAddress());
            } catch (UnknownHostException e) {
                return new HostIdentity("localhost", "");
            }
        }
    }

    /** Names each rank's host. Of hosts that share a name, the second is {@code name#2}, and so on. */
    static List<String> names(List<HostIdentity> hosts) {
        Map<HostIdentity, String> names = new HashMap<>();
        Map<String, Integer> namesakes = new HashMap<>();
        Set<String> taken = new HashSet<>();
        for (HostIdentity host : new LinkedHashSet<>(hosts)) {
            String name = host.name;
            while (!taken.add(name)) {
                name = host.name + "#" + (namesakes.merge(host.name, 1, Integer::sum) + 1);
            }
            names.put(host, name);
        }
        List<String> byRank = new ArrayList<>();
        for (HostIdentity host : hosts) {
            byRank.add(Objects.requireNonNull(names.get(host)));
        }
        return List.copyOf(byRank);
    }

    // Written out, since a record's own are linked on first use, which every rank's start would pay for.
    @Override
    public boolean equals(Object other) {
        return other instanceof HostIdentity host && name.equals(host.name) && system.equals(host.system);
    }

    @Override
    public int hashCode() {
        return name.hashCode() ^ system.hashCode();
    }

    private static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        }
    }
}
