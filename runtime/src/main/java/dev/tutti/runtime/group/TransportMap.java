package dev.tutti.runtime.group;

import dev.tutti.transport.SharedMemory;
import dev.tutti.transport.Transport;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which host each rank of the job is on, and which transport reaches each pair. All ranks hold the same map.
 *
 * @param hosts by rank
 * @param uses by rank, and then by the name of the transport
 * @param transports this rank's, by name
 */
public record TransportMap(List<String> hosts, List<Map<String, Use>> uses, Map<String, Transport> transports) {
    /**
     * The ranks that one rank reaches by a transport, itself included, and the attributes that it advertises for it.
     */
    public record Use(BitSet ranks, Set<String> attributes) {}

    /** The transport between all pairs of some ranks, and what it advertises on every one of them. */
    public record CommonTransport(Transport transport, Set<String> attributes) {}

    /** Returns the ranks that one rank reaches over a network, and not through shared memory. */
    public BitSet networkPeers(int rank) {
        BitSet ranks = new BitSet();
        for (Use use : uses.get(rank).values()) {
            if (!use.attributes().contains(SharedMemory.ATTRIBUTE)) {
                ranks.or(use.ranks());
            }
        }
        ranks.clear(rank);
        return ranks;
    }

    /**
     * Returns the transport that connects all pairs of some ranks, the same on each of them. A single rank has none.
     */
    public Optional<CommonTransport> common(int[] jobRanks) {
        BitSet group = new BitSet();
        for (int rank : jobRanks) {
            group.set(rank);
        }
        for (Map.Entry<String, Transport> candidate : transports.entrySet()) {
            Set<String> attributes = new HashSet<>(candidate.getValue().attributes());
            boolean all = jobRanks.length > 1;
            for (int i = 0; all && i < jobRanks.length; i++) {
                Use use = uses.get(jobRanks[i]).get(candidate.getKey());
                all = use != null && covers(use.ranks(), group);
                attributes.retainAll(use == null ? Set.of() : use.attributes());
            }
            if (all) {
                return Optional.of(new CommonTransport(candidate.getValue(), Set.copyOf(attributes)));
            }
        }
        return Optional.empty();
    }

    private static boolean covers(BitSet ranks, BitSet group) {
        BitSet missing = (BitSet) group.clone();
        missing.andNot(ranks);
        return missing.isEmpty();
    }
}
