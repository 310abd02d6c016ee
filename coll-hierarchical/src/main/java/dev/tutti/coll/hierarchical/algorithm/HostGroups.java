package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Communicator;
import dev.tutti.base.pattern.RankRing;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Which ranks share a host. Listing the ranks host by host gives each a <em>position</em>. The first of each host is its
 * leader.
 */
public final class HostGroups {
    private final int[] hostOf;
    private final int[] rankAt;
    private final int[] positionOf;

    /** The position of each host's leader, and then the number of ranks. */
    private final int[] starts;

    private boolean inRankOrder = true;
    private int fewest = Integer.MAX_VALUE;
    private int most;

    /** Numbers the hosts, and the ranks within each, as they come round the ring from a first rank. */
    private HostGroups(int size, IntFunction<Object> hostNames, int first) {
        hostOf = new int[size];
        rankAt = new int[size];
        positionOf = new int[size];
        int[] counts = new int[size];
        Map<Object, Integer> numbers = new HashMap<>();
        for (int turn = 0; turn < size; turn++) {
            int rank = (first + turn) % size;
            hostOf[rank] = numbers.computeIfAbsent(hostNames.apply(rank), _ -> numbers.size());
            positionOf[rank] = counts[hostOf[rank]]++;
        }
        starts = new int[numbers.size() + 1];
        for (int host = 0; host < hosts(); host++) {
            starts[host + 1] = starts[host] + counts[host];
            fewest = Math.min(fewest, counts[host]);
            most = Math.max(most, counts[host]);
        }
        for (int rank = 0; rank < size; rank++) {
            positionOf[rank] += starts[hostOf[rank]];
            rankAt[positionOf[rank]] = rank;
            inRankOrder &= positionOf[rank] == rank;
        }
    }

    /** Groups the ranks whose hosts have equal names. Each host's lowest rank leads it. */
    public static HostGroups of(int size, IntFunction<Object> hostNames) {
        return new HostGroups(size, hostNames, 0);
    }

    /** Returns the same groups, with a root at the first position. */
    HostGroups from(int root) {
        return new HostGroups(size(), this::hostOf, root);
    }

    public int size() {
        return hostOf.length;
    }

    public int hosts() {
        return starts.length - 1;
    }

    public int hostOf(int rank) {
        return hostOf[rank];
    }

    public int localRankOf(int rank) {
        return positionOf[rank] - starts[hostOf[rank]];
    }

    public int leaderOf(int rank) {
        return member(hostOf[rank], 0);
    }

    /** Returns whether each host's ranks are in a row, so that reducing host by host keeps their order. */
    public boolean isInRankOrder() {
        return inRankOrder;
    }

    public int mostOnAHost() {
        return most;
    }

    int fewestOnAHost() {
        return fewest;
    }

    int ranksOn(int host) {
        return starts[host + 1] - starts[host];
    }

    /** Returns one of a host's ranks, or the null rank if it has no such one. */
    int member(int host, int localRank) {
        boolean exists = host >= 0 && host < hosts() && localRank >= 0 && localRank < ranksOn(host);
        return exists ? rankAt[starts[host] + localRank] : Communicator.NULL_RANK;
    }

    /** Returns the position of a host's leader. For the host after the last, it returns the number of ranks. */
    int start(int host) {
        return starts[host];
    }

    int rankAt(int position) {
        return rankAt[position];
    }

    int positionOf(int rank) {
        return positionOf[rank];
    }

    /** Returns a rank's place among those of its host. */
    RankRing within(int rank) {
        return new RankRing(localRankOf(rank), ranksOn(hostOf[rank]));
    }

    /** Returns the place of a rank's host among all. */
    RankRing across(int rank) {
        return new RankRing(hostOf[rank], hosts());
    }
}
