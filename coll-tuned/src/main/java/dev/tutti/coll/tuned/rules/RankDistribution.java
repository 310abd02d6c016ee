package dev.tutti.coll.tuned.rules;

import dev.tutti.coll.Membership;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** How a group's ranks are spread over hosts: the {@code comm_rank_distribution} of a JSON rules file. */
public enum RankDistribution {
    /** In a rule, every placement; of a group, neither of the other two. */
    ANY,
    SINGLE_NODE,
    ONE_PER_NODE;

    public static RankDistribution of(Membership group) {
        Set<String> hosts = new HashSet<>();
        for (int rank = 0; rank < group.size(); rank++) {
            hosts.add(group.host(rank));
        }
        return hosts.size() == 1 ? SINGLE_NODE : hosts.size() == group.size() ? ONE_PER_NODE : ANY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
