package dev.tutti.coll.hierarchical;

import dev.tutti.coll.CollQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which ranks share a host. Hosts are numbered in the order of their lowest ranks, which are their leaders. */
final class HostGroups {
    private final int[] hostOf;
    private final int[] localRankOf;
    private final List<Integer> leaders = new ArrayList<>();
    private boolean inRankOrder = true;

    private HostGroups(CollQuery query) {
        int groupSize = query.parameters().get(HierarchicalComponent.RANKS_PER_GROUP);
        hostOf = new int[query.size()];
        localRankOf = new int[query.size()];
        int[] counts = new int[query.size()];
        Map<String, Integer> numbers = new HashMap<>();
        for (int rank = 0; rank < query.size(); rank++) {
            // Groups go by ranks in the job, so that subgroups and splits keep them.
            String name = groupSize > 0 ? Integer.toString(query.jobRank(rank) / groupSize) : query.host(rank);
            int host = numbers.computeIfAbsent(name, _ -> leaders.size());
            if (host == leaders.size()) {
                leaders.add(rank);
            }
            hostOf[rank] = host;
            localRankOf[rank] = counts[host]++;
            inRankOrder &= host == leaders.size() - 1;
        }
    }

    static HostGroups of(CollQuery query) {
        return new HostGroups(query);
    }

    int hosts() {
        return leaders.size();
    }

    int hostOf(int rank) {
        return hostOf[rank];
    }

    int localRankOf(int rank) {
        return localRankOf[rank];
    }

    int leaderOf(int rank) {
        return leaders.get(hostOf[rank]);
    }

    /** Returns whether each host's ranks are in a row, so that reducing host by host keeps their order. */
    boolean isInRankOrder() {
        return inRankOrder;
    }
}
