package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.group.Reach;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The two rounds of a job's start in which the ranks swap their transports' addresses, and then whom each transport
 * reaches. Every rank can then work out which transport any pair uses.
 *
 * @param addresses by the name of each of this rank's transports, and then by rank; null for a rank that lacks it
 */
public record AddressExchange(Map<String, List<byte @Nullable []>> addresses, TransportMap map) {
    /** Keeps the names of transports apart from the bootstrap's own keys. */
    private static final String PREFIX = "transport ";

    /** {@code open} has the best transport first. The map goes on seeing it, so the caller may close some. */
    public static AddressExchange run(
            BootstrapClient bootstrap, HostLayout layout, Map<String, Transport> open, WaitTimeout timeout) {
        Map<String, byte[]> ownAddresses = new HashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet()) {
            ownAddresses.put(PREFIX.concat(each.getKey()), each.getValue().address());
        }
        Modex published = bootstrap.exchange(ownAddresses, timeout);

        Map<String, List<byte @Nullable []>> addresses = new HashMap<>();
        Map<String, byte[]> ownReaches = new HashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet()) {
            String key = PREFIX.concat(each.getKey());
            List<byte @Nullable []> byRank = published.optional(key);
            addresses.put(each.getKey(), byRank);
            BitSet reached = reached(bootstrap.rank(), each.getValue(), byRank);
            ownReaches.put(
                    key,
                    Reach.encode(ownReaches.size(), reached, each.getValue().attributes()));
        }
        Modex reported = bootstrap.exchange(ownReaches, timeout);

        Map<String, List<@Nullable Reach>> reaches = new HashMap<>();
        for (String key : reported.keys()) {
            if (key.startsWith(PREFIX)) {
                reaches.put(key.substring(PREFIX.length()), decode(reported.optional(key)));
            }
        }
        return new AddressExchange(addresses, new TransportMap(layout.hosts(), reaches, open));
    }

    /** Returns a peer's address for a transport that connects it to this rank. */
    public byte[] address(String transport, int peer) {
        return Objects.requireNonNull(
                Objects.requireNonNull(addresses.get(transport)).get(peer));
    }

    private static BitSet reached(int rank, Transport transport, List<byte @Nullable []> addresses) {
        BitSet ranks = new BitSet();
        for (int peer = 0; peer < addresses.size(); peer++) {
            byte[] address = addresses.get(peer);
            ranks.set(peer, peer == rank || (address != null && transport.reaches(peer, address)));
        }
        return ranks;
    }

    /** Ranks that said the same share one object. */
    private static List<@Nullable Reach> decode(List<byte @Nullable []> encoded) {
        IdentityHashMap<byte[], Reach> distinct = new IdentityHashMap<>();
        List<@Nullable Reach> reaches = new ArrayList<>(encoded.size());
        for (byte[] bytes : encoded) {
            if (bytes != null && !distinct.containsKey(bytes)) {
                distinct.put(bytes, new Reach(bytes, encoded.size()));
            }
            reaches.add(bytes == null ? null : distinct.get(bytes));
        }
        return reaches;
    }
}
