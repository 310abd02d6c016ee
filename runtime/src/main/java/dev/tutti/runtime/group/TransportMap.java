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
 * Where a job's ranks are and what connects them, as every one of them knows it.
 *
 * @param hosts by rank
 * @param uses by rank, and then by the name of the transport
 * @param transports this rank's, by name
 */
public record TransportMap(List<String> hosts, List<Map<String, Use>> uses, Map<String, Transport> transports) {
    /** A rank's use of one transport: for which ranks, itself included, and with what advertised. */
    public record Use(BitSet ranks, Set<String> attributes) {}

    /** The transport between all pairs of some ranks, and what it advertises on every one of them. */
    public record Common(Transport transport, Set<String> attributes) {}

    /** Returns the ranks that one reaches over a network, which may be cut. */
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

    /** Returns the same answer on each of those ranks. A rank by itself has no transport. */
    public Optional<Common> common(int[] jobRanks) {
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
                return Optional.of(new Common(candidate.getValue(), Set.copyOf(attributes)));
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
