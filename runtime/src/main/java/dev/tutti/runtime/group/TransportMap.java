package dev.tutti.runtime.group;

import dev.tutti.transport.SharedMemory;
import dev.tutti.transport.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which host each rank of the job is on, and which transports connect each pair. All ranks hold the same map.
 *
 * @param hosts by rank
 * @param reaches by the name of the transport, and then by rank; null for a rank that lacks the transport
 * @param transports this rank's, by name
 */
public record TransportMap(
        List<String> hosts, Map<String, List<@Nullable Reach>> reaches, Map<String, Transport> transports) {
    /** The transport between all pairs of some ranks, and what it advertises on every one of them. */
    public record CommonTransport(Transport transport, Set<String> attributes) {}

    /**
     * Returns the transports by which two ranks both reach the other, of which they use the first. The lower rank's
     * order of preference decides, in case the two have different priorities.
     */
    public List<String> between(int one, int other) {
        int lower = Math.min(one, other);
        List<String> names = new ArrayList<>(reaches.size());
        for (String name : reaches.keySet()) {
            if (reaches(name, one, other) && reaches(name, other, one)) {
                int place = 0;
                while (place < names.size() && prefers(lower, names.get(place), name)) {
                    place++;
                }
                names.add(place, name);
            }
        }
        return names;
    }

    /** Returns the transports that a rank has opened. */
    public List<String> transportsOf(int rank) {
        return between(rank, rank);
    }

    /** Returns the ranks that one rank reaches over a network, and not through shared memory. */
    public BitSet networkPeers(int rank) {
        BitSet ranks = new BitSet();
        for (int peer = 0; peer < hosts.size(); peer++) {
            if (peer != rank) {
                Reach reach = reach(between(rank, peer).getFirst(), rank);
                ranks.set(peer, !reach.attributes().contains(SharedMemory.ATTRIBUTE));
            }
        }
        return ranks;
    }

    /**
     * Returns the transport that connects all pairs of some ranks, the same on each of them. A single rank has none.
     */
    public Optional<CommonTransport> common(int[] jobRanks) {
        List<String> candidates = jobRanks.length < 2 ? List.of() : between(jobRanks[0], jobRanks[1]);
        Transport transport = candidates.isEmpty() ? null : transports.get(candidates.getFirst());
        if (transport == null) {
            return Optional.empty();
        }
        String name = candidates.getFirst();
        BitSet group = new BitSet();
        for (int rank : jobRanks) {
            group.set(rank);
        }
        Set<String> attributes = new HashSet<>(reach(name, jobRanks[0]).attributes());
        for (int rank : jobRanks) {
            Reach reach = find(name, rank);
            if (reach == null || !reach.containsAll(group) || usesBetter(rank, name, group)) {
                return Optional.empty();
            }
            attributes.retainAll(reach.attributes());
        }
        return Optional.of(new CommonTransport(transport, Set.copyOf(attributes)));
    }

    /** Returns whether a transport that a rank prefers to the named one connects it to a higher rank of a group. */
    private boolean usesBetter(int rank, String name, BitSet group) {
        for (String other : reaches.keySet()) {
            Reach reach = find(other, rank);
            if (reach != null && prefers(rank, other, name)) {
                for (int peer = reach.nextAmong(group, rank + 1); peer >= 0; peer = reach.nextAmong(group, peer + 1)) {
                    if (reaches(other, peer, rank)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean prefers(int rank, String better, String worse) {
        return reach(better, rank).preference() < reach(worse, rank).preference();
    }

    private boolean reaches(String name, int from, int to) {
        Reach reach = find(name, from);
        return reach != null && reach.contains(to);
    }

    private Reach reach(String name, int rank) {
        return Objects.requireNonNull(find(name, rank));
    }

    private @Nullable Reach find(String name, int rank) {
        return Objects.requireNonNull(reaches.get(name)).get(rank);
    }
}
